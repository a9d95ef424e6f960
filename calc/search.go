package calc

import "math"

// A search finds every crossing along one axis. More traffic can cost less,
// and tiers make steps, so there may be several. It halves an interval for as
// long as the two sides are near enough to meet inside it.
type search struct {
	engine
	axis  axis
	found []Crossing
}

// A probe is the contest at one point, with what tells whether a step lies between two points.
type probe struct {
	contest
	logX float64
	lead float64 // the log of retrieval's cost over long context's

	regime  regime
	tiered  float64 // requests of a conversation at long-prompt prices
	trimmed float64 // a measure of when the history is compacted or cleared
	visits  visits  // of the cheapest long-context strategy
}

// A regime holds the facts whose change can move a cost by any amount at once.
type regime struct {
	absent, cacheable, tiered uint8 // sets of layouts
	overlap                   float64
}

// farAhead is the lead of a side that has no opponent.
const farAhead = 1e6

func (s *search) probe(logX float64) probe {
	s.set(s.axis, math.Exp(logX))
	p := probe{contest: s.contest(), logX: logX, regime: regime{overlap: s.cut.overlap}}
	switch {
	case p.cheapest == noStrategy:
		p.lead = -farAhead
	case p.longUSD != p.retrievalUSD:
		p.lead = max(-farAhead, min(farAhead, math.Log(p.retrievalUSD/p.longUSD)))
	}
	if p.cheapest != noStrategy {
		p.visits = s.visitsTo(cache(p.cheapest), true)
	}
	for l := range s.shapes {
		if !s.shapes[l].known {
			continue
		}
		shape, bit := &s.shapes[l].value, uint8(1)<<l
		if shape.fit != Fits {
			p.regime.absent |= bit
			continue
		}
		if shape.shared > 0 {
			p.regime.cacheable |= bit
		}
		p.regime.tiered |= bit * uint8(shape.first) //nolint:gosec // 0 or 1
		p.tiered += shape.tiers[1].requests
		if trims := shape.compactions + shape.clearings; trims > 0 {
			requests := shape.tiers[0].requests + shape.tiers[1].requests
			history := shape.tiers[0].prompt + shape.tiers[1].prompt - requests*shape.firstPrompt
			p.trimmed += float64(trims)/s.Turns - math.Log1p(max(0, history))/4
		}
	}
	return p
}

// slack bounds how far the lead can stray from a straight line between two
// probes. bend is how far it was seen to stray in the intervals around them.
func (s *search) slack(a, b *probe, bend float64) float64 {
	const largestStep = 5 // a cached query can cost e⁵ times as much cold as hot
	width := b.logX - a.logX
	changed := a.cheapest != b.cheapest || a.retrieval != b.retrieval
	if a.regime != b.regime {
		return 2 * farAhead
	}
	slack := width*width/2 + width/4 // a curve, and a corner
	if width < 0.5 {
		slack = min(slack, 2*bend)
		if math.Abs(a.lead) < tie && math.Abs(b.lead) < tie {
			slack = 0 // both sides send the same prompt, so the tie holds all the way
		}
	}
	if changed {
		slack += width
	}
	spaced := s.Traffic == TrafficEven || s.Traffic == TrafficBursts
	if spaced && s.axis.spacesQueries() && (changed || a.visits.steps != b.visits.steps) {
		slack += largestStep / (1 + 4*min(a.visits.pingsPerGap, b.visits.pingsPerGap))
	}
	return slack + 8*math.Abs(a.tiered-b.tiered)/s.Turns + 4*math.Abs(a.trimmed-b.trimmed)
}

// scan records the crossings between two probes, in order.
func (s *search) scan(a, b probe, bend float64) {
	const finest = 0.001 // two crossings closer together than this share may be missed
	crosses := a.longWins() != b.longWins()
	distance := min(math.Abs(a.lead), math.Abs(b.lead)) + tie
	if crosses { // a steep line crosses only once, however it bends
		distance = math.Abs(a.lead-b.lead) / 8
	}
	switch width := b.logX - a.logX; {
	case width > finest && distance < s.slack(&a, &b, bend):
		middle := s.probe(a.logX + width/2)
		bend = max(math.Abs(middle.lead-(a.lead+b.lead)/2), min(bend, width*width)/8)
		s.scan(a, middle, bend)
		s.scan(middle, b, bend)
	case crosses:
		s.found = append(s.found, s.solve(a, b))
	}
}

// solve narrows an interval down to its crossing: by the Illinois method where
// the lead is smooth, and by halving where it has a step.
func (s *search) solve(a, b probe) Crossing {
	const precision, mostInterpolated = 1e-11, 12
	leadA, leadB, lastMoved := a.lead, b.lead, 0
	for i := 0; b.logX-a.logX > 2*precision; i++ {
		next := (a.logX + b.logX) / 2
		if i < mostInterpolated && a.regime == b.regime && leadA != leadB {
			next = a.logX + (b.logX-a.logX)*leadA/(leadA-leadB)
		}
		p := s.probe(min(max(next, a.logX+precision), b.logX-precision))
		if p.longWins() == a.longWins() {
			if lastMoved < 0 {
				leadB /= 2
			}
			a, leadA, lastMoved = p, p.lead, -1
		} else {
			if lastMoved > 0 {
				leadA /= 2
			}
			b, leadB, lastMoved = p, p.lead, 1
		}
	}
	c := Crossing{At: rounded(math.Exp(a.logX), 9), Below: a.winner().id(), Above: b.winner().id(), Cause: "price"}
	if a.regime.absent != b.regime.absent {
		c.Cause = "window"
	} else if a.tiered != b.tiered {
		c.Cause = "tier"
	}
	return c
}
