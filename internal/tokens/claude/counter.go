package claude

import (
	"bytes"
	"sync"

	"github.com/ctxcost/ctxcost/internal/cutter"
	"github.com/ctxcost/ctxcost/internal/tokens/memo"
)

// Vocabularies holds a Vocabulary for each Generation, or nil for one that is not wanted.
type Vocabularies [2]*Vocabulary

// A Counter counts both generations in one pass. It is not safe for concurrent use.
//
// No piece reaches across the edge of a word, so text is cut there into
// chunks, and each distinct chunk is normalized, rewritten and spelled only once.
type Counter struct {
	vocabularies Vocabularies
	chunks       *memo.Summer
	batch        cutter.Batch
	text, stream []byte
}

// chunker cuts where a few bytes show the edge of a word, before and after
// normalizing. Only a chunk that follows a word may start with a space.
var chunker = sync.OnceValue(func() *cutter.Cutter {
	type bytes = []cutter.Bytes
	letter := func(b byte) bool { return b|0x20-'a' < 26 }
	other := func(b byte) bool { return isPlain(b) && !letter(b) }
	inner, startsHan := cutter.Between(0x80, 0xbf), cutter.Between(0xe4, 0xe9)
	noWord := bytes{func(b byte) bool { return other(b) || startsHan(b) }}
	hiragana := bytes{cutter.Only(0xe3), cutter.Only(0x81), cutter.Between(0x81, 0xbf)}
	// Most of U+3080 to U+30FF, and none of the marks and punctuation among them.
	kana := bytes{cutter.Only(0xe3), cutter.Between(0x82, 0x83), func(b byte) bool { return inner(b) && (b < 0x97 || b > 0xa0) && b != 0xbb }}
	return cutter.New(
		cutter.Rule{Before: bytes{letter}, After: noWord},
		cutter.Rule{Before: bytes{cutter.Between(0xd0, 0xd1), inner}, After: noWord}, // Cyrillic
		cutter.Rule{Before: hiragana, After: noWord},
		cutter.Rule{Before: kana, After: noWord},
		cutter.Rule{Before: bytes{func(b byte) bool { return other(b) && b != ' ' && b != '\'' }}, After: bytes{letter}},
		cutter.Rule{Before: bytes{startsHan, inner, inner}, After: hiragana[:2]},
	)
})

// NewCounter returns a Counter with an empty cache.
func NewCounter(vocabularies Vocabularies) *Counter {
	c := &Counter{vocabularies: vocabularies}
	c.chunks = memo.NewSummer(func(chunks []memo.Miss) {
		for i := range chunks {
			c.spell(&chunks[i].Cost, chunks[i].Text, false, false)
		}
	})
	return c
}

// Count returns the tokens of text by Generation, without the frame of a
// message. The text starts a message, unless afterWord says that it is
// whitespace and more that follows a word.
func (c *Counter) Count(text []byte, afterWord bool) [2]int {
	var edges memo.Cost // the chunks at the ends of a message follow rules of their own
	for cuts := range chunker().Cuts(text, &c.batch) {
		if cuts[0] == 0 && !afterWord {
			c.spell(&edges, text[:cuts[1]], true, cuts[1] == len(text))
			cuts = cuts[1:]
		}
		if last := len(cuts) - 1; last > 0 && cuts[last] == len(text) {
			c.spell(&edges, text[cuts[last-1]:], false, true)
			cuts = cuts[:last]
		}
		c.chunks.Add(text, cuts)
	}
	total := c.chunks.Total()
	return [2]int{Old: total[Old] + edges[Old], New: total[New] + edges[New]}
}

// spell adds the tokens of a chunk to cost, by Generation.
func (c *Counter) spell(cost *memo.Cost, chunk []byte, startsMessage, endsMessage bool) {
	if c.text = normalize(append(c.text[:0], ' '), chunk); endsMessage {
		c.text = bytes.TrimRight(c.text, "\n")
	}
	for g, v := range c.vocabularies {
		if v == nil || len(c.text) == 1 {
			continue
		}
		text, afterWord := c.text[1:], !startsMessage
		if startsMessage && Generation(g) == Old { // it imagines a word and a space in front
			if afterWord = text[0] != ' ' || chunk[0] == ' '; text[0] != ' ' {
				text = c.text
			}
		}
		if c.stream = c.stream[:0]; afterWord {
			c.stream = append(c.stream, eow)
		}
		context := len(c.stream)
		c.stream = Generation(g).rewrite(c.stream, text)
		cost[g] += v.fewestPieces(c.stream[context:])
	}
}
