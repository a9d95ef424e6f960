package corpus

import (
	"bytes"
	"maps"
	"slices"

	"github.com/segmentio/asm/ascii"
)

// A yamlMemo spares the YAML parser, which takes longer over a header than
// counting takes over its document. Headers repeat their entries, so it keeps
// what the parser made of each. It serves one goroutine.
type yamlMemo map[string]fields

const (
	maxMemoEntries     = 4096
	maxMemoHeaderBytes = 4096
)

// parse is parseYAML, except that it may leave out the title. Entries that cannot
// be read apart are read together, as they all are by a nil memo.
func (m yamlMemo) parse(text []byte) (fields, error) {
	values := fields{}
	for rest := text; ; {
		size := entrySize(rest)
		if m == nil || size == 0 || len(text) > maxMemoHeaderBytes {
			return parseYAML(text)
		}
		if entry := rest[:size]; !isIdle(entry) {
			parsed := m.entry(entry)
			if parsed == nil {
				return parseYAML(text)
			}
			maps.Copy(values, parsed)
		}
		if rest = rest[size:]; len(rest) == 0 {
			return values, nil
		}
	}
}

// entry is nil for text that is invalid or holds no key.
func (m yamlMemo) entry(text []byte) fields {
	parsed, known := m[string(text)]
	if !known {
		if len(m) == maxMemoEntries {
			clear(m)
		}
		parsed, _ = parseYAML(text)
		m[string(text)] = parsed
	}
	return parsed
}

// entrySize is that of the key that starts text, with the lines below it. It is 0 for any other shape.
func entrySize(text []byte) (size int) {
	for line := range bytes.Lines(text) {
		switch first := line[0]; {
		case isLetter(first) && size > 0:
			return size
		case isLetter(first), size > 0 && (first == ' ' || first == '\n' || first == '#' || bytes.HasPrefix(line, []byte("- "))):
			size += len(line)
		default:
			return 0
		}
	}
	return size
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// isIdle reports whether an entry can be neither wrong nor of use to a scan:
// one line of plain words, such as a description, under a key that decides nothing.
func isIdle(entry []byte) bool {
	const longestKey = 64
	key, value, _ := bytes.Cut(bytes.TrimSuffix(entry, []byte("\n")), []byte(": "))
	if len(value) == 0 || len(key) > longestKey || slices.ContainsFunc(key, func(b byte) bool { return !isLetter(b) && b != '_' && b != '-' && b != ':' }) ||
		slices.ContainsFunc(scanKeys, func(used string) bool { return len(used) == len(key) && bytes.EqualFold([]byte(used), key) }) {
		return false
	}
	if !ascii.ValidPrint(value) && bytes.ContainsFunc(value, isSpecial) {
		return false
	}
	switch first := value[0]; {
	case first == '"', first == '\'':
		return len(value) > 1 && bytes.IndexByte(value[1:], first) == len(value)-2 && bytes.IndexByte(value, '\\') < 0
	case isLetter(first), '/' <= first && first <= '9', first >= 0x80:
		return !bytes.Contains(value, []byte(": ")) && value[len(value)-1] != ':'
	}
	return false
}

// isSpecial reports whether YAML may refuse a character, or take it for a line end.
func isSpecial(r rune) bool {
	return r < ' ' || r >= 0x7f && (r < 0xa0 || r == '\u2028' || r == '\u2029' || r == '\ufeff' || r >= '\ufffd')
}
