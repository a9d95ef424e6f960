// Package prefix defines the bytes of a prompt prefix. Counting, hashing and
// packing all build on it, so they cannot disagree.
package prefix

import (
	"bytes"
	"strings"
)

const (
	// Separator stands between two wrapped documents.
	Separator = "\n\n"
	// Tail closes a wrapped document.
	Tail = "\n</doc>"
)

var attribute = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;", "\r", "&#13;", "\t", "&#9;")

// Head opens the wrapped document at path.
func Head(path string) string { return `<doc path="` + attribute.Replace(path) + "\">\n" }

// Body is text as it stands between Head and Tail: verbatim, except that it
// cannot close its own wrapper. It is text itself when nothing needs escaping.
func Body(text []byte) []byte {
	closing := []byte("</doc>")
	if !bytes.Contains(text, closing) {
		return text
	}
	return bytes.ReplaceAll(text, closing, []byte(`<\/doc>`))
}

// AppendDocument appends one wrapped document to dst.
func AppendDocument(dst []byte, path string, text []byte) []byte {
	dst = append(dst, Head(path)...)
	dst = append(dst, Body(text)...)
	return append(dst, Tail...)
}
