package calc

import (
	"cmp"
	"math"
)

// throughput sets the busiest minute against the account's limits, if any are known.
// A cache is hot at that pace, so the limit is that of queries that hit.
func (e *engine) throughput(q quote) *Throughput {
	limits := e.model.Limits[e.RateTier]
	limits.InputTokensPerMinute = cmp.Or(e.InputTokensPerMinute, limits.InputTokensPerMinute)
	if limits.InputTokensPerMinute == 0 {
		return nil
	}
	var hot visits
	if q.cache == implicitCache {
		hot.cold = 1 - e.ImplicitHitShare
	}
	var b bill
	e.fill(&b, q.plan, 1/e.Turns, hot)
	s := e.shapeOf(q.layout)
	t := &Throughput{
		PeakPerMinute: e.peakPerMinute(), MaxPerMinute: math.MaxFloat32, WriteMinutes: s.firstPrompt / limits.InputTokensPerMinute,
		SpendCapUSD: limits.USDPerMonth, OverSpendCap: limits.USDPerMonth > 0 && q.modelUSD > limits.USDPerMonth,
	}
	limit := func(name string, perMinute, perQuery float64) {
		if perMinute > 0 && perMinute < t.MaxPerMinute*perQuery {
			t.MaxPerMinute, t.LimitedBy = perMinute/perQuery, name
		}
	}
	input := b.sum(idleWrites, dialogueInput)
	if e.model.ReadsCount {
		input += b.sum(prefixReads, historyReads)
	}
	limit("input tokens", limits.InputTokensPerMinute, input)
	limit("output tokens", limits.OutputTokensPerMinute, b.sum(answers, summaries))
	limit("requests", limits.RequestsPerMinute, 1+float64(s.compactions)/e.Turns)
	if t.LimitedBy == "" {
		return nil
	}
	return t
}

// sum is the tokens of the classes from first to last.
func (b *bill) sum(first, last class) (tokens float64) {
	for k := first; k <= last; k++ {
		tokens += b.tokens[0][k] + b.tokens[1][k]
	}
	return tokens
}

func (e *engine) peakPerMinute() float64 {
	mean := e.QueriesPerDay / (e.HoursPerDay * 60)
	switch e.Traffic {
	case TrafficLog:
		return float64(e.log.PeakPerMinute) * e.QueriesPerDay * e.log.Days / float64(e.log.Requests)
	case TrafficEven:
		return mean
	case TrafficBursts:
		return max(mean, e.QueriesPerDay/max(1, e.BurstsPerDay))
	}
	return mean * e.PeakFactor
}

// silentFailure prices the two ways in which the best cached strategy can stop hitting.
func (e *engine) silentFailure() *SilentFailure {
	s := e.contest().simplest
	if s == noStrategy || cache(s) == noCache || e.shapeOf(wholeCorpus).shared == 0 {
		return nil
	}
	q := e.quote(s)
	never := e.quote(strategy(noCache)).modelUSD
	failure := &SilentFailure{Strategy: s.id(), NeverCachedUSD: never, AlwaysWritesUSD: never}
	if q.cache == implicitCache {
		return failure
	}
	var b bill
	e.monthlyBill(&b, q.plan)
	for tier := range b.tokens { // what the queries would have read, they write; a stored cache is then read as well
		t := &b.tokens[tier]
		if q.cache == storedCache {
			t[idleWrites] = t[prefixReads]
			continue
		}
		t[idleWrites] += t[prefixReads] + t[historyReads]
		t[prefixReads], t[historyReads] = 0, 0
	}
	failure.AlwaysWritesUSD = e.modelUSD(&b)
	return failure
}

// payback is nil where the verdict is today's strategy, or saves nothing on it.
func (e *engine) payback(r *Result) *Payback {
	const overlapDays = 14 // the old system stays on, so that the switch can be undone
	today := r.Strategy(e.CurrentStrategy).USDPerMonth
	if today == nil || r.Verdict.Strategy == "" || *today <= r.Verdict.USDPerMonth*(1+1e-9) {
		return nil
	}
	p := &Payback{From: e.CurrentStrategy, SavedUSDPerMonth: *today - r.Verdict.USDPerMonth}
	p.OneOffUSD = e.MigrationUSD + *today*overlapDays/daysPerMonth
	if SideOf(e.CurrentStrategy) == LongContext && SideOf(r.Verdict.Strategy) == Retrieval {
		p.OneOffUSD += r.Index.FirstUSD
	}
	p.Months = p.OneOffUSD / p.SavedUSDPerMonth
	return p
}
