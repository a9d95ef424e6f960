package calc

import (
	"math"
	"slices"
)

// A quote is a strategy's cheapest plan and what it costs a month.
type quote struct {
	plan
	hitRate, modelUSD, totalUSD float64
}

// quote tries the plans open to a strategy that fits. Long context has its
// cache chosen for it. Retrieval caches its prefix in whichever way is cheapest.
func (e *engine) quote(s strategy) quote {
	l := s.layout()
	shape := e.shapeOf(l)
	best := quote{modelUSD: math.Inf(1)}
	var b bill
	try := func(p plan) {
		e.monthlyBill(&b, p)
		if cost := e.modelUSD(&b); cost < best.modelUSD*(1-tie) {
			best = quote{plan: p, hitRate: b.hitRate, modelUSD: cost, totalUSD: cost}
		}
	}
	first, last := cache(s), cache(s)
	if l != wholeCorpus {
		first, last = noCache, e.lastCacheFor(l, shape)
	}
	for c := first; c <= last; c++ {
		if !e.offered[c] {
			continue
		}
		try(plan{layout: l, cache: c})
		if _, timed := c.lifetime(); timed && shape.cachesHistory() {
			try(plan{layout: l, cache: c, history: true})
		}
	}
	if l != wholeCorpus {
		lines := e.retrievalLines(l)
		for i := range lines {
			best.totalUSD += lines[i].USD
		}
	}
	return best
}

// lastCacheFor is the most involved cache worth trying for retrieval:
// nobody stores instructions, or runs a job to keep them warm.
func (e *engine) lastCacheFor(l layout, s *shape) cache {
	switch {
	case s.shared == 0 && !s.cachesHistory():
		return noCache
	case e.sharesDocuments(l):
		return numCaches - 1
	}
	return implicitCache
}

func (e *engine) result() Result {
	var room [numStrategies]Cost
	costs := room[:0]
	for s := range numStrategies {
		if e.offered[s] {
			costs = append(costs, e.cost(s))
		}
	}
	return Result{Verdict: e.verdict(), Strategies: slices.Clone(costs)} // without the spare room: a report keeps thousands
}

func (e *engine) cost(s strategy) Cost {
	shape := e.shapeOf(s.layout())
	c := Cost{ID: s.id(), Fit: shape.fit, RuledOut: e.ruledOut[s]}
	if c.Fit == NoFit {
		return c
	}
	q := e.quote(s)
	c.USDPerMonth, c.HitRate = new(Stable(q.totalUSD)), Stable(q.hitRate)
	if queries := e.QueriesPerMonth(); queries > 0 {
		c.ModelUSDPerQuery = new(Stable(q.modelUSD / queries))
	}
	switch {
	case s.layout() == wholeCorpus && q.cache != noCache && shape.shared == 0:
		c.Note = "too small to cache"
	case s.id() == Uncached && e.model.Read == nil:
		c.Note = "no cache price known"
	}
	return c
}

// detail adds the working to a cost.
func (e *engine) detail(c *Cost) {
	s := strategyOf(c.ID)
	c.PromptTokens = e.shapeOf(s.layout()).longestPrompt
	if c.Fit == NoFit {
		c.Conversation = e.conversation(s.layout(), nil)
		return
	}
	q := e.quote(s)
	var b bill
	e.monthlyBill(&b, q.plan)
	c.Lines, c.Throughput, c.Conversation = e.lines(b), e.throughput(q), e.conversation(q.layout, &b)
	if q.layout != wholeCorpus && q.cache != noCache {
		c.Note = "caches what is stable" + q.cache.terms()
	}
}

// terms ends a phrase about a cache with how long it lasts.
func (c cache) terms() string {
	lifetime, timed := c.lifetime()
	switch {
	case c.warm():
		return " for " + lifetime.String() + ", kept warm"
	case timed:
		return " for " + lifetime.String()
	case c == storedCache:
		return " in a stored cache"
	}
	return " automatically"
}

// Stable rounds to 12 significant digits, so that 0.0446 is stored as 0.0446. Platforms differ
// in the last bits of a result, and round prices land on half cents, where those bits decide.
func Stable(x float64) float64 { return rounded(x, 12) }

// rounded keeps so many significant digits of a number, and all of its whole part.
func rounded(x float64, digits int) float64 {
	const mostDecimals = 22 // larger powers of ten are not exact
	if x == math.Trunc(x) || math.IsNaN(x) {
		return x
	}
	scale := math.Pow10(min(max(digits-int(math.Ceil(math.Log10(math.Abs(x)))), 0), mostDecimals))
	return math.Round(x*scale) / scale
}
