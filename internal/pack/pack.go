// Package pack writes a prompt prefix, as text or inside a Messages API
// request, and chooses where its cache breakpoints go. A cache matches bytes,
// so all that it writes depends on the documents and the layout alone.
package pack

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/ctxcost/ctxcost/internal/prefix"
)

// A Prefix is documents in the order that they are sent.
type Prefix struct {
	Segments [][]File                          // a breakpoint follows each
	Text     func(path string) ([]byte, error) // called once a file, so that no more than one is in memory
}

// Arrange puts files, given in path order, into the layout's segments. A
// segment joins the next if it has lost its files, if it ends short of the
// model's minimum, or if no breakpoint is left for it.
func (l Layout) Arrange(files []File, limits Limits) [][]File {
	bySegment, segmentOf := make([][]File, len(l.Stable)+1), l.segmentOf()
	for _, file := range files {
		segment := segmentOf(file.Path)
		bySegment[segment] = append(bySegment[segment], file)
	}
	var segments [][]File
	tokens := 0
	for _, segment := range bySegment {
		switch last := len(segments) - 1; {
		case len(segment) == 0:
		case last >= 0 && (tokens < limits.MinTokens || len(segments) == limits.Breakpoints):
			segments[last] = append(segments[last], segment...)
		default:
			segments = append(segments, segment)
		}
		tokens += Tokens(segment)
	}
	return segments
}

// Tokens adds up the files' tokens.
func Tokens(files []File) (tokens int) {
	for _, file := range files {
		tokens += file.Tokens
	}
	return tokens
}

// WriteText writes the prefix and returns its SHA-256 in hexadecimal.
func (p Prefix) WriteText(w io.Writer) (string, error) {
	out := bufio.NewWriter(w)
	digest, err := p.each(func(_ int, document []byte) error {
		_, err := out.Write(document)
		return err
	})
	if err != nil {
		return "", err
	}
	return digest, out.Flush()
}

// each hands over the prefix a document at a time, each but the first led by
// the separator, and returns the digest of them all.
func (p Prefix) each(emit func(segment int, document []byte) error) (string, error) {
	hash := sha256.New()
	var document []byte
	for segment, files := range p.Segments {
		for _, file := range files {
			text, err := p.Text(file.Path)
			if err != nil {
				return "", err
			}
			document = prefix.AppendDocument(document, file.Path, text)
			hash.Write(document)
			if err := emit(segment, document); err != nil {
				return "", err
			}
			document = append(document[:0], prefix.Separator...)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
