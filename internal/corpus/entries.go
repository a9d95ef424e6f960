package corpus

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctxcost/ctxcost/internal/cutter"
)

// A yamlMemo spares the YAML parser, which takes longer over a header than
// counting takes over its document. Headers repeat their entries, or at least
// their shapes, so it keeps what the parser made of each. It serves one goroutine.
type yamlMemo struct {
	parsed map[string]fields
	shape  []byte
}

const (
	maxMemoEntries = 4096
	maxEntryBytes  = 1000 // under YAML's limit on a key, so that no word is too long
)

// parse is parseYAML for valid UTF-8, except that it may leave out the title.
// Entries that cannot be read apart are read together, as they all are by a nil memo.
func (m *yamlMemo) parse(text []byte) (fields, error) {
	if m == nil || len(text) == 0 || len(text) > 8*maxEntryBytes || hasOddLineEnd(text) {
		return parseYAML(text)
	}
	values := fields{}
	for rest := text; len(rest) > 0; {
		entry := rest[:entrySize(rest)]
		if len(entry) == 0 || len(entry) > maxEntryBytes {
			return parseYAML(text)
		}
		// The words matter only under a key that is in use.
		m.shape = appendShape(m.shape[:0], entry)
		parsed := m.entry(m.shape)
		if len(parsed) > 0 {
			parsed = m.entry(entry)
		}
		if parsed == nil {
			return parseYAML(text)
		}
		maps.Copy(values, parsed)
		rest = rest[len(entry):]
	}
	return values, nil
}

func hasOddLineEnd(text []byte) bool {
	return slices.ContainsFunc([]string{"\r", "\u0085", "\u2028", "\u2029"}, func(end string) bool { return bytes.Contains(text, []byte(end)) })
}

// entry is nil for text that is invalid or holds no key.
func (m *yamlMemo) entry(text []byte) fields {
	parsed, known := m.parsed[string(text)]
	if !known {
		if m.parsed == nil || len(m.parsed) == maxMemoEntries {
			m.parsed = map[string]fields{}
		}
		parsed, _ = parseYAML(text)
		delete(parsed, "title")
		m.parsed[string(text)] = parsed
	}
	return parsed
}

// entrySize is that of the key that starts text, with the lines below it. It is 0 if text starts otherwise.
func entrySize(text []byte) (size int) {
	for line := range bytes.Lines(text) {
		switch first := line[0]; {
		case cutter.Letter(first) && size > 0:
			return size
		case cutter.Letter(first), size > 0 && (first == ' ' || first == '\n' || first == '#' || bytes.HasPrefix(line, []byte("- "))):
			size += len(line)
		default:
			return 0
		}
	}
	return size
}

// appendShape appends an entry with each phrase of its value as one letter. The two are valid alike, since
// YAML cares for words only in escapes, anchors, aliases and tags. An entry with those is kept whole.
func appendShape(shape, entry []byte) []byte {
	start := len(shape)
	key, value, _ := bytes.Cut(entry, []byte(":"))
	shape = append(shape, entry[:min(len(key)+1, len(entry))]...)
	for i := 0; i < len(value); {
		if roles[value[i]] == wordy {
			shape, i = append(shape, 'a'), phraseEnd(value, i)
			continue
		}
		r, size := utf8.DecodeRune(value[i:])
		if strings.ContainsRune(`\&*!`, r) {
			return append(shape[:start], entry...)
		}
		shape, i = append(shape, value[i:i+size]...), i+size
	}
	return shape
}

// phraseEnd passes words, and the spaces and light punctuation between them.
func phraseEnd(text []byte, i int) (end int) {
	for ; i < len(text) && roles[text[i]] >= joining; i++ {
		if roles[text[i]] == wordy {
			end = i + 1
		}
	}
	return end
}

// The roles of bytes in a shape. The others, 0, are kept as they are.
const (
	joining = 1 + iota
	wordy
)

var roles = func() (roles [256]uint8) {
	for i := range roles {
		switch b := byte(i); {
		case strings.IndexByte(" ./_-()", b) >= 0:
			roles[b] = joining
		case cutter.Letter(b), b-'0' < 10, b >= utf8.RuneSelf && b != 0xc2 && b != 0xe2 && b != 0xef: // those three start characters that YAML treats apart
			roles[b] = wordy
		}
	}
	return roles
}()
