// Package estimate predicts Claude's and Gemini's token counts from the way
// o200k cuts the same text. Each piece is described by a few features (its
// script, its case, how rare and how long its tokens are), and each feature
// has a fitted cost. No cost is negative, so text unlike any in the fit still
// gets a sane count. The program in ../fit writes the costs.
package estimate

import (
	"github.com/ctxcost/ctxcost/internal/tokens/chars"
	"github.com/ctxcost/ctxcost/internal/tokens/memo"
	"github.com/ctxcost/ctxcost/internal/tokens/o200k"
)

// Costs holds what each feature adds to a count, in thousandths of a token.
type Costs [NumFeatures][3]int32

// A Tally is the outcome of one pass over a text.
type Tally struct {
	O200K  int        // exact, if there are no Cuts
	Cuts   int        // in pieces too long to encode whole
	Tokens [3]float64 // estimated: old Claude, new Claude, Gemini
	Doubt  float64    // how far off new Claude's may be, in tokens; the others in proportion
}

// Add adds the tally of more text to t.
func (t *Tally) Add(more Tally) {
	t.O200K += more.O200K
	t.Cuts += more.Cuts
	t.Doubt += more.Doubt
	for i, tokens := range more.Tokens {
		t.Tokens[i] += tokens
	}
}

// Margins returns how far each of t.Tokens may be from the truth.
func (t Tally) Margins() (margins [3]float64) {
	for i, tokens := range t.Tokens {
		margins[i] = tokens * t.Doubt / max(t.Tokens[1], 1)
	}
	return margins
}

// An Estimator counts o200k and estimates the rest. It is not safe for concurrent use.
type Estimator struct {
	encoder *o200k.Encoder
	costs   *Costs
	scripts *chars.Table
	batch   o200k.Batch
	cache   *memo.Table[cached]

	thousandths [3]int                // of a token: what the features of the present piece cost
	amounts     *[NumFeatures]float64 // takes the features in place of that, for the fit
}

// A cached is the Tally of a short text in 16 bytes, so that a key's two slots share a line of the processor's cache.
type cached struct {
	tokens     [3]float32
	o200k      uint16
	doubtShare uint16 // of new Claude's tokens, in parts of wholeShare
}

const wholeShare = 10_000

// New returns an Estimator with an empty cache. With nil costs it counts o200k alone.
func New(vocabulary *o200k.Vocabulary, costs *Costs) *Estimator {
	e := &Estimator{encoder: vocabulary.NewEncoder(), costs: costs, scripts: scriptTable()}
	e.cache = memo.New(e.workForCache)
	return e
}

// Tally counts text.
func (e *Estimator) Tally(text []byte) (t Tally) {
	for start := 0; start < len(text); {
		for _, end := range e.encoder.ChunkEnds(text, start, &e.batch) {
			if end-start <= memo.MaxShortKey {
				t.addCached(e.cache.Get(text, start, end))
				start = end
			}
			for start < end { // a long chunk seldom comes again, but its pieces may
				pieceEnd := e.encoder.PieceEnd(text[:end], start)
				if pieceEnd-start <= memo.MaxKey {
					t.addCached(e.cache.Get(text, start, pieceEnd))
				} else {
					t.Add(e.work(text[start:pieceEnd]))
				}
				start = pieceEnd
			}
		}
	}
	return t
}

func (t *Tally) addCached(c *cached) {
	t.O200K += int(c.o200k)
	t.Tokens[0] += float64(c.tokens[0])
	t.Tokens[1] += float64(c.tokens[1])
	t.Tokens[2] += float64(c.tokens[2])
	t.Doubt += float64(c.tokens[1]) * float64(c.doubtShare) * (1.0 / wholeShare)
}

func (e *Estimator) workForCache(text []byte) cached {
	t := e.work(text)
	c := cached{tokens: [3]float32{float32(t.Tokens[0]), float32(t.Tokens[1]), float32(t.Tokens[2])}, o200k: uint16(t.O200K)}
	if t.Doubt > 0 {
		c.doubtShare = uint16(t.Doubt/t.Tokens[1]*wholeShare + 0.5)
	}
	return c
}

// work counts text that is not in the cache.
func (e *Estimator) work(text []byte) (t Tally) {
	for start := 0; start < len(text); {
		end := e.encoder.PieceEnd(text, start)
		for ; end-start > maxPieceBytes; start += maxPieceBytes {
			t.Cuts++
			e.addPiece(&t, text[start:start+maxPieceBytes])
		}
		e.addPiece(&t, text[start:end])
		start = end
	}
	return t
}

// maxPieceBytes bounds the memory of a merge, which takes 28 times its piece. No prose comes near it.
const maxPieceBytes = 4 << 20

func (e *Estimator) addPiece(t *Tally, piece []byte) {
	tokens := e.encoder.Encode(piece)
	if t.O200K += len(tokens); e.costs == nil {
		return
	}
	e.thousandths = [3]int{}
	marginPercent := e.describe(piece, tokens)
	for i, n := range e.thousandths {
		t.Tokens[i] += float64(n) / 1000
	}
	t.Doubt += float64(e.thousandths[1]*marginPercent) / (1000 * 100)
}

// Features returns how much of each feature text has. It is for the fit.
func (e *Estimator) Features(text []byte) (amounts [NumFeatures]float64) {
	e.amounts = &amounts
	defer func() { e.amounts = nil }()
	for start := 0; start < len(text); {
		end := e.encoder.PieceEnd(text, start)
		e.describe(text[start:end], e.encoder.Encode(text[start:end]))
		start = end
	}
	return amounts
}
