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
	O200K  int        // exact
	Tokens [3]float64 // estimated: old Claude, new Claude, Gemini
	Doubt  float64    // how far off new Claude's may be, in tokens; the others in proportion
}

// Add adds the tally of more text to t.
func (t *Tally) Add(more Tally) {
	t.O200K += more.O200K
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
	pieces  *memo.Table[pieceTally]
	terms   []term
}

// A pieceTally is a Tally made small for the cache.
type pieceTally struct {
	o200k  int32
	tokens [3]float32
	doubt  float32
}

// New returns an Estimator with an empty cache. With nil costs it counts o200k alone.
func New(vocabulary *o200k.Vocabulary, costs *Costs) *Estimator {
	e := &Estimator{encoder: vocabulary.NewEncoder(), costs: costs, scripts: scriptTable()}
	e.pieces = memo.New(e.tallyPiece)
	return e
}

// Tally counts text.
func (e *Estimator) Tally(text []byte) Tally {
	var exact int
	var claudeOld, claudeNew, gemini, doubt float64
	for start := 0; start < len(text); {
		end := e.encoder.PieceEnd(text, start)
		piece := e.pieces.Get(text, start, end)
		exact += int(piece.o200k)
		claudeOld += float64(piece.tokens[0])
		claudeNew += float64(piece.tokens[1])
		gemini += float64(piece.tokens[2])
		doubt += float64(piece.doubt)
		start = end
	}
	return Tally{exact, [3]float64{claudeOld, claudeNew, gemini}, doubt}
}

func (e *Estimator) tallyPiece(piece []byte) pieceTally {
	tokens := e.encoder.Encode(piece)
	tally := pieceTally{o200k: int32(len(tokens))}
	if e.costs == nil {
		return tally
	}
	marginPercent := e.describe(piece, tokens)
	var thousandths [3]int64
	for _, term := range e.terms {
		for i, cost := range &e.costs[term.feature] {
			thousandths[i] += int64(cost) * int64(term.amount)
		}
	}
	for i, n := range thousandths {
		tally.tokens[i] = float32(n) / 1000
	}
	tally.doubt = tally.tokens[1] * float32(marginPercent) / 100
	return tally
}

// Features returns how much of each feature text has. It is for the fit.
func (e *Estimator) Features(text []byte) (amounts [NumFeatures]float64) {
	for start := 0; start < len(text); {
		end := e.encoder.PieceEnd(text, start)
		e.describe(text[start:end], e.encoder.Encode(text[start:end]))
		for _, term := range e.terms {
			amounts[term.feature] += float64(term.amount)
		}
		start = end
	}
	return amounts
}
