package tokens

import (
	"bytes"
	"context"
	"math"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ctxcost/ctxcost/internal/cutter"
	"github.com/ctxcost/ctxcost/internal/prefix"
	"github.com/ctxcost/ctxcost/internal/tokens/anthropic"
	"github.com/ctxcost/ctxcost/internal/tokens/claude"
	"github.com/ctxcost/ctxcost/internal/tokens/estimate"
)

// A Worker owns caches, and counts one text at a time: give each goroutine its own.
type Worker struct {
	counter *Counter
	mu      sync.Mutex // guards the rest
	started bool

	// Each of these is nil if it is not needed.
	estimator *estimate.Estimator
	cl100k    *cl100kCounter
	claude    *claude.Counter

	edge []byte
}

// Worker returns the Worker for goroutine number i. It is the same on every
// call, so that its caches stay warm from one scan to the next.
func (c *Counter) Worker(i int) *Worker { return &c.workers[i%len(c.workers)] }

func (w *Worker) start() {
	c := w.counter
	w.started = true
	if c.o200k != nil {
		var costs *estimate.Costs
		if c.estimates() {
			costs = &estimate.Fitted
		}
		w.estimator = estimate.New(c.o200k(), costs)
	}
	if c.cl100k != nil {
		w.cl100k = newCL100KCounter(c.cl100k())
	}
	if c.claude != nil {
		w.claude = claude.NewCounter(c.claude())
	}
}

// Count counts a document's text, and the same as prefix.AppendDocument wraps it.
// The text is UTF-8.
func (w *Worker) Count(ctx context.Context, path string, text []byte) (plain, wrapped Counts, err error) {
	plain, wrapped = w.countBoth(path, text)
	c := w.counter
	if c.api == nil || len(bytes.TrimSpace(text)) == 0 {
		return plain, wrapped, nil
	}
	// Only the text goes to the API: one request a file, and none for a file that has moved.
	t := c.options.Primary
	answer, err := c.saved.Get(t.String(), text, func() (anthropic.Answer, error) { return c.api.Count(ctx, text) })
	if err != nil {
		return Counts{}, Counts{}, err
	}
	wrapper, wrapperMargin := wrapped[t].Tokens-plain[t].Tokens, 0
	if w.claude == nil {
		wrapperMargin = wrapper/5 + 1 // an estimate, and of a short text
	}
	plain[t] = around(answer.Tokens, answer.Margin)
	wrapped[t] = around(answer.Tokens+wrapper, answer.Margin+wrapperMargin)
	return plain, wrapped, nil
}

// CountLocal counts a fragment. It never asks the API.
func (w *Worker) CountLocal(text []byte) Counts {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.round(w.tally(text, false))
}

// countBoth counts the text between its first and last break once, and only the edges twice.
func (w *Worker) countBoth(path string, text []byte) (plain, wrapped Counts) {
	w.mu.Lock()
	defer w.mu.Unlock()
	first, last := nextBreak(text, 0), lastBreak(text)
	if first > last || len(prefix.Body(text)) != len(text) {
		w.edge = prefix.AppendDocument(w.edge[:0], path, text)
		return w.round(w.tally(text, false)), w.round(w.tally(w.edge, false))
	}
	head, middle, tail := text[:first], w.tallyMiddle(text[first:last]), text[last:]
	plain = w.round(w.tally(head, false), middle, w.tally(tail, true))

	w.edge = append(append(w.edge[:0], prefix.Head(path)...), head...)
	opening := w.tally(w.edge, false)
	w.edge = append(append(w.edge[:0], tail...), prefix.Tail...)
	return plain, w.round(opening, middle, w.tally(w.edge, true))
}

// isBreak reports whether text[i] is whitespace after an ASCII letter. Every
// tokenizer starts afresh there, whatever comes before or after.
func isBreak(text []byte, i int) bool { return cutter.Letter(text[i-1]) && startsBreak(text[i]) }

func startsBreak(b byte) bool { return b == ' ' || b == '\n' }

// nextBreak returns the first break after start, or the end of the text.
func nextBreak(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		if isBreak(text, i) {
			return i
		}
	}
	return len(text)
}

// lastBreak returns the last break, or -1.
func lastBreak(text []byte) int {
	for i := len(text) - 1; i > 0; i-- {
		if isBreak(text, i) {
			return i
		}
	}
	return -1
}

// A tally is what each counter makes of part of a text, before any rounding.
type tally struct {
	estimate estimate.Tally
	cl100k   Count
	claude   [2]int
}

// tally counts text, which starts either a message or at a break.
func (w *Worker) tally(text []byte, atBreak bool) (t tally) {
	if !w.started {
		w.start()
	}
	if w.estimator != nil {
		t.estimate = w.estimator.Tally(text)
	}
	if w.cl100k != nil {
		t.cl100k = w.cl100k.count(text)
	}
	if w.claude != nil {
		t.claude = w.claude.Count(text, atBreak)
	}
	return t
}

// tallyMiddle is tally for the bulk of a document. Versioned docs are full of
// copies, and a hash costs far less than a count.
func (w *Worker) tallyMiddle(text []byte) tally {
	seen := &w.counter.seen
	digest := xxh3.Hash128(text)
	seen.Lock()
	t, known := seen.tallies[digest]
	seen.Unlock()
	if known {
		return t
	}
	t = w.tally(text, true)
	seen.Lock()
	defer seen.Unlock()
	if len(seen.tallies) == maxSeen {
		clear(seen.tallies)
	}
	seen.tallies[digest] = t
	return t
}

// seenTexts holds the tallies of up to maxSeen texts, by a 128-bit hash.
type seenTexts struct {
	sync.Mutex
	tallies map[xxh3.Uint128]tally
}

const maxSeen = 25_000

// round turns the tallies of the parts of a text into its counts.
func (w *Worker) round(parts ...tally) (counts Counts) {
	var sum estimate.Tally
	for _, part := range parts {
		sum.Add(part.estimate)
		counts[CL100K] = counts[CL100K].Add(part.cl100k)
		for g, t := range claudeTokenizers {
			counts[t] = counts[t].Add(exactly(part.claude[g]))
		}
	}
	counts[O200K] = around(sum.O200K, sliceMargin*sum.Cuts)
	margins := sum.Margins()
	for i, t := range [...]Tokenizer{ClaudeOld, ClaudeNew, Gemini} {
		if w.counter.wants(t) && (t == Gemini || w.claude == nil) {
			counts[t] = around(int(math.Round(sum.Tokens[i])), int(math.Ceil(margins[i])))
		}
	}
	return counts
}
