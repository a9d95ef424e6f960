package calc

import "math"

const (
	closeMargin   = 0.10  // a smaller margin is too close to call
	simplerWithin = 0.02  // a simpler long-context strategy is named if it is at most this much dearer
	tie           = 1e-12 // totals that differ by a smaller share are equal
)

// A contest is the best of each side. A side with nothing that fits and is allowed costs +Inf.
type contest struct {
	cheapest, simplest, retrieval      strategy
	longUSD, simplestUSD, retrievalUSD float64
}

func (e *engine) contest() contest {
	c := contest{
		cheapest: noStrategy, simplest: noStrategy, retrieval: noStrategy,
		longUSD: math.Inf(1), simplestUSD: math.Inf(1), retrievalUSD: math.Inf(1),
	}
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
		v.Margin = Stable(math.Abs(c.longUSD-c.retrievalUSD) / dearer)
	}
	v.USDPerMonth, v.RivalUSDPerMonth = Stable(v.USDPerMonth), Stable(v.RivalUSDPerMonth)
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
