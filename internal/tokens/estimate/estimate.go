// Package estimate predicts Claude's and Gemini's token counts from the way
// o200k cuts the same text. Each piece is described by a few features (its
// script, its case, how rare and how long its tokens are), and each feature
// has a fitted cost. No cost is negative, so text unlike any in the fit still
// gets a sane count. The program in ../fit writes the costs.
package estimate

import (
	"golang.org/x/text/unicode/norm"

	"github.com/ctxcost/ctxcost/internal/cutter"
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

	chunks, stretches *memo.Summer
	batch             cutter.Batch
	cuts              []int
	longCuts          int // made in pieces too long to encode whole
	ofChunks, alone   queue

	thousandths [3]int                // of a token: what the features of the present stretch cost
	combines    int                   // 1 if it has a combining character
	amounts     *[NumFeatures]float64 // takes the features in place of that, for the fit
}

// A queue is stretches to encode, and where the cost of each goes.
type queue struct {
	stretches [][]byte
	costs     []*memo.Cost
}

func (q *queue) add(stretch []byte, cost *memo.Cost) {
	q.stretches, q.costs = append(q.stretches, stretch), append(q.costs, cost)
}

// New returns an Estimator with an empty cache. With nil costs it counts o200k alone.
func New(vocabulary *o200k.Vocabulary, costs *Costs) *Estimator {
	e := &Estimator{encoder: vocabulary.NewEncoder(), costs: costs}
	e.chunks = memo.NewSummer(e.countChunks)
	e.stretches = e.chunks.Sibling(e.countStretches)
	return e
}

// The parts of a memo.Cost. The first four are in thousandths of a token.
const (
	oldCost = iota
	newCost
	geminiCost
	doubtCost
	o200kCost
	combiningStretches // those with a character that NFC may join to the one before
)

// Tally counts text.
func (e *Estimator) Tally(text []byte) Tally {
	e.longCuts = 0
	total := e.sum(text)
	t := Tally{O200K: total[o200kCost], Cuts: e.longCuts}
	if total[combiningStretches] > 0 && !norm.NFC.IsNormal(text) { // Claude alone composes characters before it counts
		composed := e.sum(norm.NFC.Bytes(text))
		total[oldCost], total[newCost], total[doubtCost] = composed[oldCost], composed[newCost], composed[doubtCost]
	}
	for i := range t.Tokens {
		t.Tokens[i] = float64(total[oldCost+i]) / 1000
	}
	t.Doubt = float64(total[doubtCost]) / 1000
	return t
}

func (e *Estimator) sum(text []byte) memo.Cost {
	for cuts := range e.encoder.Chunker.Cuts(text, &e.batch) {
		e.chunks.Add(text, cuts)
	}
	total := e.chunks.Total()
	total.Add(new(e.stretches.Total()), 1)
	return total
}

// A chunk of more stretches than this seldom comes again, but its stretches do.
const fewStretches = 2

func (e *Estimator) countChunks(chunks []memo.Miss) {
	for i := range chunks {
		chunk := &chunks[i]
		cuts := e.cutChunk(chunk)
		if len(cuts)-1 > fewStretches {
			e.handOn(chunk, cuts)
			continue
		}
		for j := range len(cuts) - 1 {
			e.ofChunks.add(chunk.Text[cuts[j]:cuts[j+1]], &chunk.Cost)
		}
	}
	e.count(&e.ofChunks)
}

// handOn has some stretches of a chunk counted and remembered in its place.
func (e *Estimator) handOn(chunk *memo.Miss, cuts []int) {
	chunk.Forget = true
	for range chunk.Times {
		e.stretches.Add(chunk.Text, cuts)
	}
}

// maxPieceBytes bounds the memory of a merge, which takes 25 times its piece. No prose comes near it.
const maxPieceBytes = 4 << 20

// cutChunk returns the cuts between a chunk's stretches. Of a huge chunk it hands on all but the last ones.
func (e *Estimator) cutChunk(chunk *memo.Miss) []int {
	cuts := e.cuts[:0]
	cuts = append(cuts, 0)
	for start, pieceEnd := 0, 0; start < len(chunk.Text); start = cuts[len(cuts)-1] {
		if start == pieceEnd {
			pieceEnd = e.encoder.PieceEnd(chunk.Text, start)
		} else {
			e.longCuts, chunk.Forget = e.longCuts+chunk.Times, true
		}
		if len(cuts) > len(e.batch) {
			e.handOn(chunk, cuts)
			cuts = append(cuts[:0], start)
		}
		cuts = e.encoder.AppendStretchEnds(cuts, chunk.Text, start, min(pieceEnd, start+maxPieceBytes))
	}
	e.cuts = cuts
	return cuts
}

func (e *Estimator) countStretches(stretches []memo.Miss) {
	for i := range stretches {
		e.alone.add(stretches[i].Text, &stretches[i].Cost)
	}
	e.count(&e.alone)
}

// count empties a queue.
func (e *Estimator) count(q *queue) {
	e.encoder.Encode(q.stretches, func(i int, tokens []o200k.Token) {
		cost := q.costs[i]
		if cost[o200kCost] += len(tokens); e.costs == nil {
			return
		}
		e.thousandths, e.combines = [3]int{}, 0
		marginPercent := e.describe(q.stretches[i], tokens)
		for t, n := range e.thousandths {
			cost[oldCost+t] += n
		}
		cost[combiningStretches] += e.combines
		cost[doubtCost] += e.thousandths[newCost] * marginPercent / 100
	})
	q.stretches, q.costs = q.stretches[:0], q.costs[:0]
}

// Features returns how much of each feature text has. It is for the fit.
func (e *Estimator) Features(text []byte) (amounts [NumFeatures]float64) {
	e.amounts = &amounts
	defer func() { e.amounts = nil }()
	var stretches [][]byte
	for start := 0; start < len(text); {
		for _, end := range e.encoder.AppendStretchEnds(nil, text, start, e.encoder.PieceEnd(text, start)) {
			stretches, start = append(stretches, text[start:end]), end
		}
	}
	e.encoder.Encode(stretches, func(i int, tokens []o200k.Token) { e.describe(stretches[i], tokens) })
	return amounts
}
