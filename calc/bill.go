package calc

import (
	"cmp"
	"slices"
)

// A class is a reason to pay for tokens. Classes at one price are adjacent.
type class int

const (
	prefixReads class = iota
	historyReads
	pingReads
	storageHours
	idleWrites
	editWrites
	historyWrites
	compactionWrites
	clearingWrites
	documentInput
	dialogueInput
	answers
	summaries
	numClasses
)

var classLines = [numClasses]struct {
	kind LineKind
	name string
}{
	prefixReads:      {Reads, "cache reads"},
	historyReads:     {Dialogue, "history read from the cache"},
	pingReads:        {Reads, "keeping warm"},
	storageHours:     {Reads, "cache storage"},
	idleWrites:       {IdleWrites, "rewrites after idling"},
	editWrites:       {EditWrites, "rewrites after edits"},
	historyWrites:    {Dialogue, "history written to the cache"},
	compactionWrites: {Dialogue, "history rewritten after compaction"},
	clearingWrites:   {Dialogue, "history rewritten after clearing"},
	documentInput:    {Documents, "documents as input"},
	dialogueInput:    {Dialogue, "questions and other input"},
	answers:          {Output, "answers"},
	summaries:        {Output, "summaries of the history"},
}

// LineKinds lists the kinds of line, in the order in which lines come.
func LineKinds() []LineKind {
	return []LineKind{Reads, IdleWrites, EditWrites, Documents, Dialogue, Output, Fixed}
}

const millionTokens = "million tokens"

func newLine(kind LineKind, name string, quantity float64, unit string, price float64) Line {
	return Line{Kind: kind, Name: name, Quantity: quantity, Unit: unit, Price: price, USD: quantity * price}
}

// writeFor is the price of putting tokens into a cache. Automatic and stored caches have no surcharge.
func (t *tariff) writeFor(c cache) float64 {
	if l, ok := c.lifetime(); ok {
		return t.write[l]
	}
	return t.input
}

func (t *tariff) price(k class, c cache) float64 {
	switch {
	case k < storageHours:
		return t.read
	case k == storageHours:
		return t.storage
	case k < documentInput:
		return t.writeFor(c)
	case k < answers:
		return t.input
	}
	return t.output
}

// A plan is how a strategy uses the cache.
type plan struct {
	layout  layout
	cache   cache
	history bool // the history is cached too, behind a second breakpoint
}

// A bill is the chat model's tokens under a plan, by price tier and class.
type bill struct {
	plan
	tokens  [2][numClasses]float64
	hitRate float64
}

// monthlyBill fills b with a month of the scenario's traffic.
func (e *engine) monthlyBill(b *bill, p plan) {
	v := visits{cold: 1}
	if p.cache == implicitCache || e.shapeOf(p.layout).shared > 0 {
		v = e.visitsTo(p.cache, e.sharesDocuments(p.layout))
	}
	e.fill(b, p, e.QueriesPerMonth()/e.Turns, v)
}

// fill fills b with so many conversations.
func (e *engine) fill(b *bill, p plan, conversations float64, v visits) {
	*b = bill{plan: p}
	s := e.shapeOf(p.layout)
	for tier := range s.tiers {
		t, to := &s.tiers[tier], &b.tokens[tier]
		if t.requests == 0 {
			continue
		}
		var read, written, historyRead, historyWritten float64
		switch {
		case p.cache == implicitCache: // every request takes its chance, and a miss is plain input
			read, historyRead = (1-v.cold)*s.shared*t.requests, (1-v.cold)*t.historyRead
		case p.cache != noCache:
			read = s.shared * t.requests
			if tier == s.first {
				written = v.cold * s.shared
				read -= written
			}
		}
		if p.history {
			historyRead = t.historyRead
			for cause, tokens := range t.historyWritten {
				to[historyWrites+class(cause)] = conversations * tokens
				historyWritten += tokens
			}
		}
		plain := max(0, t.prompt-read-written-historyRead-historyWritten)
		documents := min(plain, s.documents*t.requests-(read+written)*e.documentShare(s))
		to[prefixReads] = conversations * read
		to[idleWrites] = conversations * written
		to[historyReads] = conversations * historyRead
		to[documentInput] = conversations * documents
		to[dialogueInput] = conversations * (plain - documents)
		to[answers] = conversations * t.answers
		to[summaries] = conversations * t.summaries
	}
	if p.cache != noCache && s.shared > 0 {
		e.addUpkeep(b, s, v)
	}
}

// documentShare is how much of a shared prefix is documents and not instructions.
func (e *engine) documentShare(s *shape) float64 {
	if s.shared == 0 {
		return 0
	}
	return 1 - e.InstructionTokens/s.shared
}

// addUpkeep adds what a cached prefix costs between queries, and sets the hit rate.
func (e *engine) addUpkeep(b *bill, s *shape, v visits) {
	b.hitRate = 1 - v.cold/e.Turns
	switch {
	case b.cache == implicitCache:
		b.hitRate = 1 - v.cold
	case b.cache == storedCache: // making the entry is a request of its own, so every query reads
		b.tokens[s.first][prefixReads] += b.tokens[s.first][idleWrites]
		b.tokens[0][storageHours] = s.shared * 24 * daysPerMonth * e.Tenants
		b.hitRate = 1
	case b.cache.warm():
		to := &b.tokens[e.model.tierOf(s.shared)]
		to[pingReads], to[editWrites] = (v.pings-v.pingWrites)*s.shared, v.pingWrites*s.shared
	}
}

// modelUSD is what the chat model charges for a bill.
func (e *engine) modelUSD(b *bill) (total float64) {
	for tier := range b.tokens {
		for k, tokens := range &b.tokens[tier] {
			if tokens != 0 {
				total += tokens * e.tariffs[tier].price(class(k), b.cache)
			}
		}
		if e.model.Tier == nil {
			break
		}
	}
	return total / million
}

func (e *engine) classUSD(b *bill, k class) float64 {
	return usd(b.tokens[0][k], e.tariffs[0].price(k, b.cache)) + usd(b.tokens[1][k], e.tariffs[1].price(k, b.cache))
}

// lines sets a month's bill out as quantities and prices.
func (e *engine) lines(b bill) []Line {
	// Writes are blamed on idling as far as they would happen with no edits.
	if writes := &b.tokens[e.shapeOf(b.layout).first]; writes[idleWrites] > 0 {
		idle := min(1, e.visitsTo(b.cache, false).cold/e.visitsTo(b.cache, e.sharesDocuments(b.layout)).cold)
		writes[editWrites] += writes[idleWrites] * (1 - idle)
		writes[idleWrites] *= idle
	}
	lines := make([]Line, 0, 8)
	for k := range numClasses {
		for tier, suffix := range [...]string{"", ", at long-prompt prices"} {
			const roundingError = 1e-3 // tokens a month
			if b.tokens[tier][k] < roundingError {
				continue
			}
			unit := millionTokens
			if k == storageHours {
				unit = "million token-hours"
			}
			line, price := classLines[k], e.tariffs[tier].price(k, b.cache)
			lines = append(lines, newLine(line.kind, line.name+suffix, b.tokens[tier][k]/million, unit, price))
		}
	}
	if b.layout != wholeCorpus {
		for _, line := range e.retrievalLines(b.layout) {
			if line.USD > 0 {
				lines = append(lines, line)
			}
		}
	}
	kinds := LineKinds()
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)) })
	return lines
}
