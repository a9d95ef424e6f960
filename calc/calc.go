// Package calc predicts the invoice for answering questions from a set of
// documents: with all of them in a cached prompt, or with retrieval.
//
// It never asks for a cache hit rate. It derives one from how queries and
// edits arrive, by formulas that are tested against one state machine, [Cache].
// A price that is not known is never taken as zero, and a strategy that does
// not fit the model has no price.
//
// The package has no I/O, clock or global state, and depends on the standard
// library alone, so the same code runs natively and as WebAssembly. Prices are
// data: see package catalog.
package calc

import (
	"errors"
	"time"
)

// A Case is one question to price. It is plain data, and safe for concurrent use.
type Case struct {
	Scenario Scenario `json:"scenario"`
	Corpus   Corpus   `json:"corpus,omitzero"`
	Prices   Prices   `json:"prices"`
	Log      *Log     `json:"log,omitempty"` // for log traffic; see UseLog
}

var errUnfinished = errors.New("calc: not implemented yet")

// Price prices every strategy and gives the verdict. It takes microseconds.
func (c Case) Price() (Result, error) { return Result{}, errUnfinished }

// BreakEvens is Price, plus the break-evens over corpus size and queries a day.
func (c Case) BreakEvens() (Result, error) { return Result{}, errUnfinished }

// Explain fills in the whole Result.
func (c Case) Explain() (Result, error) { return Result{}, errUnfinished }

// Cost prices one strategy, with its lines, when it takes a share of the traffic.
func (c Case) Cost(id string, share float64) (Cost, error) { return Cost{}, errUnfinished }

// Charge prices one request at the scenario's model, region, discount and typed prices.
func (c Case) Charge(u Usage) (Charge, error) { return Charge{}, errUnfinished }

// Sweep is Price at each value of a numeric scenario key.
func (c Case) Sweep(key string, values []float64) ([]Result, error) { return nil, errUnfinished }

// Winners is the winning strategy at each corpus size (rows) and queries a day (columns).
func (c Case) Winners(corpusTokens, queriesPerDay []float64) ([][]string, error) {
	return nil, errUnfinished
}

// LogSpace returns n values from low to high, evenly spaced on a logarithmic axis.
func LogSpace(low, high float64, n int) []float64 { return nil }

// A Log is a summary of request times: JSON-safe, immutable, and without the times themselves.
type Log struct {
	Requests int     `json:"requests"`
	Days     float64 `json:"days"`
}

// UseLog replays request times, in any order, and sets the scenario's traffic and queries a day from them.
func (c *Case) UseLog(times []time.Time) error { return errUnfinished }
