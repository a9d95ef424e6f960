package corpus

import (
	"bytes"
	"maps"
	"slices"
	"strings"
)

// A header is the front matter's text, and how to read it.
type header struct {
	text  []byte
	start int // offset of text in the document
	end   int // offset of the body; 0 if the header is never closed
	parse func([]byte) (fields, error)
}

// findHeader looks only at the top of a text: rules further down are not front matter.
// It returns the zero header if there is none.
func findHeader(text []byte, memo *yamlMemo) header {
	const longestFence = 80 // with the spaces after it
	if bytes.IndexByte(text[:min(len(text), longestFence)], '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	rest := bytes.TrimLeft(text, " \t\n\ufeff")
	if startsJSON(rest) {
		start, length := len(text)-len(rest), jsonLength(rest)
		return header{text: rest[:length], start: start, end: start + length, parse: parseJSON}
	}
	first, rest, _ := bytes.Cut(rest, []byte("\n"))
	h := header{start: len(text) - len(rest)}
	fence := string(bytes.TrimSpace(first[:min(len(first), longestFence)]))
	var parseClosed func([]byte) (fields, error)
	switch fence {
	case "---", "---yaml", "---json": // JSON is YAML too
		h.parse, parseClosed = parseYAML, memo.parse // the memo drops titles, and a title may be all that shows an unclosed header
	case "+++", "---toml":
		h.parse, parseClosed = parseTOML, parseTOML
	default:
		return header{}
	}
	fence = fence[:len("---")]
	length := 0
	for line := range bytes.Lines(rest) {
		if closing := bytes.TrimRight(line, " \t\n"); string(closing) == fence || fence == "---" && string(closing) == "..." {
			h.text, h.end, h.parse = rest[:length], h.start+length+len(line), parseClosed
			return h
		}
		length += len(line)
	}
	if bytes.HasPrefix(rest, []byte("\n")) {
		return header{}
	}
	// Never closed: the first paragraph is read, so that a draft is still a draft.
	h.text, _, _ = bytes.Cut(rest, []byte("\n\n"))
	return h
}

// startsJSON tells an object from a shortcode or an MDX expression.
func startsJSON(text []byte) bool {
	inner, ok := bytes.CutPrefix(text, []byte("{"))
	return ok && bytes.HasPrefix(bytes.TrimLeft(inner, " \t\n"), []byte(`"`))
}

// salvage reads a broken header one key at a time, so that a stray colon in the title does not lose the tags.
func (h header) salvage() fields {
	const mostEntries = 1000
	entries := h.entries()
	values := h.draftMarks()
	for _, entry := range entries[:min(len(entries), mostEntries)] {
		parsed, err := h.parse(entry)
		if err != nil {
			parsed, _ = parseYAML(entry) // what stays broken is already reported
		}
		maps.Copy(values, parsed)
	}
	return values
}

// entries cuts the header before each key at the top level.
func (h header) entries() [][]byte {
	var entries [][]byte
	for line := range bytes.Lines(h.text) {
		switch last := len(entries) - 1; {
		case h.text[0] == '{': // JSON's "key": value lines are YAML too, once they stand alone
			entries = append(entries, bytes.Trim(line, "{ \t,\n"))
		case last >= 0 && strings.ContainsRune(" \t\n-]#", rune(line[0])):
			entries[last] = append(entries[last], line...)
		default:
			entries = append(entries, bytes.Clone(line))
		}
	}
	return entries
}

// draftMarks reads the keys that make a draft with no regard to syntax, so that no slip in typing publishes one.
func (h header) draftMarks() fields {
	marks := fields{}
	for line := range strings.Lines(string(h.text)) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(strings.Replace(line, "=", ":", 1), ":")
		if key = bareWord(key); slices.Contains(draftKeys, key) {
			marks[key] = value
		}
	}
	return marks
}
