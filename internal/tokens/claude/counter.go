package claude

import (
	"bytes"
	"unicode/utf8"

	"github.com/ctxcost/ctxcost/internal/tokens/chars"
	"github.com/ctxcost/ctxcost/internal/tokens/memo"
)

// Vocabularies holds a Vocabulary for each Generation, or nil for one that is not wanted.
type Vocabularies [2]*Vocabulary

// A Counter counts both generations in one pass. It is not safe for concurrent use.
//
// No piece reaches across the edge of a word or of whitespace, so text is cut
// there into units, and each distinct unit is rewritten and spelled only once.
type Counter struct {
	vocabularies Vocabularies
	classes      *chars.Table
	units        *memo.Table[unit]
	text, stream []byte
	scratch      []int32
}

// A unit is a word, whitespace, or what stands between them. It takes along the
// space in front of it, if any. Its key also has the space after it, where that
// changes its cost.
type unit struct {
	tokens [2]int32 // by Generation
	opens  [2]int8  // 1 if it is a space and the start of a word: after the end of a word, that space is free
	closes int8     // 1 if it ends a word
}

func (u *unit) cost(g Generation, closed int8) int { return int(u.tokens[g]) - int(u.opens[g]&closed) }

// NewCounter returns a Counter with an empty cache.
func NewCounter(vocabularies Vocabularies) *Counter {
	c := &Counter{vocabularies: vocabularies, classes: classes()}
	c.units = memo.New(c.spell)
	return c
}

// Count returns the tokens of text by Generation, without the frame of a
// message. The text starts a message, unless afterWord says that it is
// whitespace and more that follows a word.
func (c *Counter) Count(text []byte, afterWord bool) [2]int {
	c.text = bytes.TrimRight(normalize(append(c.text[:0], ' '), text), "\n")
	message := c.text[1:]
	if len(message) == 0 {
		return [2]int{}
	}
	if afterWord {
		return c.sum(message, 1)
	}
	// Old imagines a word and a space in front, which changes the first unit alone.
	tokens := c.sum(message, 0)
	if message[0] != ' ' {
		tokens[Old] += c.first(c.text).cost(Old, 1) - c.first(message).cost(Old, 0)
	} else if text[0] == ' ' {
		tokens[Old] -= int(c.first(message).opens[Old])
	}
	return tokens
}

func (c *Counter) first(text []byte) *unit {
	_, keyEnd := c.unitEnd(text, 0)
	return c.units.Get(text, 0, keyEnd)
}

// sum adds up the units of normalized text. closed is 1 if a word has just ended.
func (c *Counter) sum(text []byte, closed int8) [2]int {
	oldTokens, newTokens := 0, 0
	for start := 0; start < len(text); {
		end := shortWordEnd(text, start)
		keyEnd := end
		if end == start {
			end, keyEnd = c.unitEnd(text, start)
		}
		u := c.units.Get(text, start, keyEnd)
		oldTokens += u.cost(Old, closed)
		newTokens += u.cost(New, closed)
		closed, start = u.closes, end
	}
	return [2]int{oldTokens, newTokens}
}

// shortWordEnd is a fast unitEnd for the usual unit, a short ASCII word with or
// without a space in front. For any other it returns start.
func shortWordEnd(text []byte, start int) int {
	if start+17 >= len(text) {
		return start
	}
	i := start
	if text[i] == ' ' {
		i++
	}
	const small = 0x2020202020202020
	n := chars.Leading(chars.Load(text, i)|small, 'a', 'z')
	if n == 8 {
		n += chars.Leading(chars.Load(text, i+8)|small, 'a', 'z')
	}
	if n == 0 || n == 16 || text[i+n] >= utf8.RuneSelf {
		return start
	}
	return i + n
}

// unitEnd returns where the unit at text[start] ends, and where its key does.
func (c *Counter) unitEnd(text []byte, start int) (end, keyEnd int) {
	t := c.classes
	class, next := t.At(text, start)
	if text[start] == ' ' {
		if following, afterNext := t.At(text, next); following&^space != 0 {
			class, next = following, afterNext
		}
	}
	switch class {
	case word:
		end = t.Skip(text, next, word)
	case space:
		if end = t.Skip(text, next, space); end > next && text[end-1] == ' ' {
			return end - 1, end
		}
	default:
		end = t.Skip(text, next, bare|number|punctuation)
		if loneSpaceAt(text, end) {
			return end, end + 1
		}
		// An apostrophe and the word after it shape each other. Old reads ‘ and ’ as one too.
		if last := text[end-1]; last == '\'' || last == "‘"[2] || last == "’"[2] {
			end = t.Skip(text, end, word)
		}
	}
	return end, end
}

// spell works out the unit that has key.
func (c *Counter) spell(key []byte) (u unit) {
	for g, v := range c.vocabularies {
		if v == nil {
			continue
		}
		c.stream = Generation(g).rewrite(c.stream[:0], key)
		stream := c.stream
		u.tokens[g] = v.fewestPieces(stream, &c.scratch)
		if len(key) > 1 && key[len(key)-1] == ' ' { // the next unit pays for this space
			u.tokens[g]--
			stream = stream[:len(stream)-1]
		}
		if len(stream) > 1 && stream[0] == ' ' && (stream[1] == bow || stream[1] == shift || stream[1] == caps) {
			u.opens[g] = 1
		}
		if stream[len(stream)-1] == eow {
			u.closes = 1
		}
	}
	return u
}
