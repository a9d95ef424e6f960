package calc

import "math"

const (
	closeMargin   = 0.10  // a smaller margin is too close to call
	simplerWithin = 0.02  // a simpler long-context strategy is named if it is at most this much dearer
	tie           = 1e-12 // totals that differ by a smaller share are equal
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
			best = quote{p, b.hitRate, cost, cost}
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
		try(plan{l, c, false})
		if _, timed := c.lifetime(); timed && shape.cachesHistory() {
			try(plan{l, c, true})
		}
	}
	if l != wholeCorpus {
		for _, line := range e.retrievalLines(l) {
			best.totalUSD += line.USD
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

// A contest is the best of each side. A side with nothing that fits and is allowed costs +Inf.
type contest struct {
	cheapest, simplest, retrieval      strategy
	longUSD, simplestUSD, retrievalUSD float64
}

func (e *engine) contest() contest {
	c := contest{noStrategy, noStrategy, noStrategy, math.Inf(1), math.Inf(1), math.Inf(1)}
	var totals [numStrategies]float64
	for s := range numStrategies {
		totals[s] = math.Inf(1)
		if !e.competes[s] || e.shapeOf(s.layout()).fit != Fits {
			continue
		}
		totals[s] = e.quote(s).totalUSD
		if s < ragStrategy && totals[s] < c.longUSD*(1-tie) {
			c.cheapest, c.longUSD = s, totals[s]
		} else if s >= ragStrategy && totals[s] < c.retrievalUSD*(1-tie) {
			c.retrieval, c.retrievalUSD = s, totals[s]
		}
	}
	for s := c.cheapest; s >= 0; s-- {
		if totals[s] <= c.longUSD*(1+simplerWithin) {
			c.simplest, c.simplestUSD = s, totals[s]
		}
	}
	return c
}

// longWins gives a tie to long context, which has fewer parts.
func (c contest) longWins() bool {
	return c.cheapest != noStrategy && c.longUSD <= c.retrievalUSD*(1+tie)
}

func (c contest) winner() strategy {
	if c.longWins() {
		return c.simplest
	}
	return c.retrieval
}

func (e *engine) verdict() Verdict {
	c := e.contest()
	v := Verdict{Strategy: c.winner().id(), Reason: Cheaper, RestsOnCount: e.restsOnCount(c.longWins())}
	switch {
	case c.cheapest == noStrategy:
		v.Reason = e.whyNot(0, ragStrategy)
		if c.retrieval != noStrategy {
			v.USDPerMonth = c.retrievalUSD
		}
	case c.retrieval == noStrategy:
		v.Reason, v.USDPerMonth = e.whyNot(ragStrategy, numStrategies), c.simplestUSD
	case c.longWins():
		v.USDPerMonth, v.Rival, v.RivalUSDPerMonth = c.simplestUSD, c.retrieval.id(), c.retrievalUSD
		v.RestsOnFee = c.longUSD > (c.retrievalUSD-e.RAGFixedUSD)*(1+1e-9)
	default:
		v.USDPerMonth, v.Rival, v.RivalUSDPerMonth = c.retrievalUSD, c.simplest.id(), c.simplestUSD
	}
	if dearer := max(c.longUSD, c.retrievalUSD); v.Rival != "" && dearer > 0 {
		v.Margin = stable(math.Abs(c.longUSD-c.retrievalUSD) / dearer)
	}
	v.USDPerMonth, v.RivalUSDPerMonth = stable(v.USDPerMonth), stable(v.RivalUSDPerMonth)
	v.Close = v.RestsOnCount || v.Rival != "" && v.Margin < closeMargin
	return v
}

// whyNot says why none of a range of strategies is in the contest.
func (e *engine) whyNot(from, to strategy) Reason {
	for s := from; s < to; s++ {
		if !e.competes[s] {
			continue
		}
		if e.shapeOf(s.layout()).fit == Tight {
			return TooTight
		}
		return TooLarge
	}
	if from < ragStrategy && e.Permissions == perUser {
		return Permissions
	}
	return NotListed
}

// restsOnCount reports whether the other side would win if the true count were at one end of its range.
func (e *engine) restsOnCount(longWins bool) bool {
	if e.low == e.high {
		return false
	}
	exact := *e
	exact.high = 1
	for _, end := range [...]float64{e.low, e.high} {
		if exact.set(corpusAxis, e.CorpusTokens*end); exact.contest().longWins() != longWins {
			return true
		}
	}
	return false
}

func (e *engine) result() Result {
	offered := 0
	for _, is := range e.offered {
		if is {
			offered++
		}
	}
	r := Result{Verdict: e.verdict(), Strategies: make([]Cost, 0, offered)}
	prices := make([][2]float64, offered) // one allocation for all that the costs point to
	for s := range numStrategies {
		if e.offered[s] {
			r.Strategies = append(r.Strategies, e.cost(s, &prices[len(r.Strategies)]))
		}
	}
	return r
}

// cost prices a strategy, keeping the two figures that may be absent in prices.
func (e *engine) cost(s strategy, prices *[2]float64) Cost {
	shape := e.shapeOf(s.layout())
	c := Cost{ID: s.id(), Fit: shape.fit, RuledOut: e.ruledOut[s]}
	if c.Fit == NoFit {
		return c
	}
	q := e.quote(s)
	prices[0], c.USDPerMonth, c.HitRate = stable(q.totalUSD), &prices[0], stable(q.hitRate)
	if queries := e.QueriesPerMonth(); queries > 0 {
		prices[1], c.ModelUSDPerQuery = stable(q.modelUSD/queries), &prices[1]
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
		c.Note = "uses " + strategy(q.cache).id() + " for what is stable"
	}
}

// stable drops the last bits of a result, in which platforms differ, so that 0.0446 is stored as 0.0446.
func stable(x float64) float64 { return rounded(x, 12) }

// rounded keeps so many significant digits of a number that is not negative.
func rounded(x float64, digits int) float64 {
	const mostDecimals = 22 // larger powers of ten are not exact
	if x == 0 {
		return 0
	}
	scale := math.Pow10(min(max(digits-int(math.Ceil(math.Log10(x))), 0), mostDecimals))
	return math.Round(x*scale) / scale
}
