// Package audit sets a log of real usage against the forecast: what the calls cost, why
// they missed the cache, and what another cache policy would have cost. It counts
// tokens and leaves every price to calc; a call with no known price is never free.
package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/format"
)

// Options says how to price a log and what to expect of it.
type Options struct {
	Case      calc.Case // the prices, and the user's scenario
	Stated    []string  // the scenario keys that the user set; the log supplies the others
	Tolerance float64   // the share by which the bill may miss the forecast
}

func (o Options) states(key string) bool { return slices.Contains(o.Stated, key) }

func (o Options) retrieves() bool {
	return o.states("current_strategy") && o.Case.Scenario.CurrentStrategy == calc.RAG
}

// A Result is the totals of an audit. It says nothing of any one request.
type Result struct {
	Totals
	Complete bool       `json:"complete"` // nothing was unpriced and no line was bad
	Models   []Bill     `json:"models"`   // dearest first
	Unpriced []Unpriced `json:"unpriced,omitempty"`
	Misses   []Miss     `json:"misses,omitempty"`
	Latency  []Latency  `json:"latency,omitempty"`
	Workload *Workload  `json:"workload,omitempty"` // nil if the log is too short, or has no times

	BadLines     int `json:"bad_lines"`
	Copies       int `json:"copies"`        // records of a call already counted
	Searching    int `json:"searching"`     // calls with web searches, whose fees are left out
	PeriodTotals int `json:"period_totals"` // rows that sum many requests, priced at the base tier
}

// Totals sum some calls.
type Totals struct {
	Requests      int     `json:"requests"`
	USD           float64 `json:"usd"`
	HitRate       float64 `json:"hit_rate"`    // tokens read ÷ all prompt tokens, written ones included
	ColdStarts    int     `json:"cold_starts"` // requests that used the cache and found no entry
	InputTokens   int64   `json:"input_tokens"`
	ReadTokens    int64   `json:"read_tokens"`
	WrittenTokens int64   `json:"written_tokens"`
	OutputTokens  int64   `json:"output_tokens"`
}

func (t *Totals) add(c *call, usd float64) {
	if c.kind == request {
		t.Requests++
	}
	t.USD += usd
	t.InputTokens += c.input
	t.ReadTokens += c.read
	t.WrittenTokens += c.written()
	t.OutputTokens += c.output
	t.HitRate = float64(t.ReadTokens) / float64(max(1, t.InputTokens+t.ReadTokens+t.WrittenTokens))
}

// A Bill is what one model cost.
type Bill struct {
	Model string `json:"model"`
	Totals
	Source calc.Source `json:"source"` // of its prices
	// AssumedLifetime is set when the log does not say which lifetime was written.
	AssumedLifetime string `json:"assumed_lifetime,omitempty"`
	// Outlived is set when entries were read long after the assumed lifetime had ended.
	Outlived bool `json:"outlived,omitempty"`
}

// A stream is the requests that share a model's cache, in order of time.
type stream struct {
	*meter
	bill     Bill
	requests []step
}

// A step is a request, and what the audit has worked out about it.
type step struct {
	*call
	usd     float64
	outcome Cause
	ping    bool // sent only to keep the entry warm
}

// Audit prices the calls read so far and explains their misses.
func (l *Log) Audit(o Options) (*Result, error) {
	if l.calls.count == 0 && l.badLines > 0 {
		return nil, diag.Problem{Cause: "no usage record could be read", Fix: "mend the lines that the warnings name"}
	} else if l.calls.count == 0 {
		return nil, diag.Problem{Cause: "no usage records were found", Fix: "log each response's model and usage; docs/audit.md lists the formats"}
	}
	r := &Result{BadLines: l.badLines, Copies: l.copies, Models: []Bill{}}
	streams := l.price(r, o)
	r.USD = format.Stable(r.USD)
	r.Complete = len(r.Unpriced) == 0 && r.BadLines == 0 && r.Searching == 0
	for _, s := range streams {
		s.explain(o.Case.Scenario.FirstTokenSeconds)
		r.Misses = append(r.Misses, s.misses(o, r.USD)...)
		r.ColdStarts += s.bill.ColdStarts
		s.bill.USD = format.Stable(s.bill.USD)
		r.Models = append(r.Models, s.bill)
	}
	if len(streams) == 0 {
		return r, nil
	}
	main := streams[max(0, slices.IndexFunc(streams, func(s *stream) bool { return o.states("model") && s.ID == o.Case.Scenario.Model }))]
	r.Latency = main.latency()
	var err error
	if r.Workload, err = main.workload(o); r.Workload != nil {
		r.Workload.excuse(r.Misses)
	}
	return r, err
}

// price fills in the totals, and returns a stream for each model, dearest first.
func (l *Log) price(r *Result, o Options) []*stream {
	meters, errs := make([]*meter, len(l.models)), make([]error, len(l.models))
	streams, counts := make([]*stream, len(l.models)), make([]int, len(l.models))
	for i := range l.calls.count {
		counts[l.calls.at(i).model]++
	}
	byID := map[string]*stream{}
	for i, logged := range l.models {
		if meters[i], errs[i] = newMeter(logged, o); errs[i] == nil {
			m := meters[i]
			streams[i] = cmp.Or(byID[m.ID], &stream{meter: m, bill: Bill{Model: m.ID, Source: m.Sources[0]}})
			streams[i].requests = slices.Grow(streams[i].requests, counts[i])
			byID[m.ID] = streams[i]
		}
	}
	unpriced := unpricedCalls{}
	for i := range l.calls.count {
		c := l.calls.at(i)
		charge, err := calc.Charge{}, errs[c.model]
		if m := meters[c.model]; err == nil {
			charge, err = m.charge(m.tokens(c), c)
		}
		if r.add(c, charge.Total()); err == nil {
			streams[c.model].add(c, charge.Total())
		} else {
			unpriced.add(l.models[c.model], err, c)
		}
	}
	r.Unpriced = unpriced.sorted()
	maps.DeleteFunc(byID, func(_ string, s *stream) bool { return s.bill.Totals == Totals{} })
	return slices.SortedFunc(maps.Values(byID), func(a, b *stream) int {
		return cmp.Or(cmp.Compare(b.bill.USD, a.bill.USD), cmp.Compare(a.ID, b.ID))
	})
}

func (r *Result) add(c *call, usd float64) {
	r.Totals.add(c, usd)
	if c.kind == periodTotal {
		r.PeriodTotals++
	}
	if c.searched {
		r.Searching++
	}
}

func (s *stream) add(c *call, usd float64) {
	s.bill.add(c, usd)
	if c.unsplit && len(s.Write) > 1 {
		s.bill.AssumedLifetime = s.assumed.String()
	}
	if c.kind == request {
		s.requests = append(s.requests, step{call: c, usd: usd})
	}
}
