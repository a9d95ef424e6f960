package calc

// A shape is the tokens of one conversation under one layout, before any
// cache is chosen. Each prompt is a prefix that all conversations share, the
// history, what was retrieved for this turn, and the turn's own question.
type shape struct {
	shared    float64 // the prefix, if it is long enough to cache; otherwise 0
	documents float64 // in each prompt, whether in the prefix or retrieved
	tiers     [2]tally
	first     int // the tier of the first request, which is the one that can be cold

	firstPrompt, longestPrompt float64
	overflowTurn               int
	compactions, clearings     int
	fit                        Fit
}

// A tally sums the requests of a conversation that fall in one price tier.
type tally struct {
	requests, prompt   float64
	answers, summaries float64

	// If the history is cached too: what is read, and what is written for each cause.
	historyRead    float64
	historyWritten [clearingWrites - historyWrites + 1]float64
}

func (s *shape) cachesHistory() bool {
	return s.tiers[0].historyRead+s.tiers[1].historyRead > 0
}

// shapeOf is the scenario's conversation under a layout.
func (e *engine) shapeOf(l layout) *shape {
	m := &e.shapes[l]
	if !m.known {
		e.converse(&m.value, l, int(e.Turns))
		m.value.fit, m.known = e.fit(m.value.longestPrompt, l), true
	}
	return &m.value
}

// fit sets the longest prompt against the window.
func (e *engine) fit(prompt float64, l layout) Fit {
	limit, highest := float64(e.model.InputLimit()), prompt
	if l == wholeCorpus {
		highest += e.CorpusTokens * (e.high - 1)
	}
	const rounding = 1e-6 // of the range's ratio, in tokens
	switch highest -= rounding; {
	case prompt > limit:
		return NoFit
	case highest > limit || highest+e.HeadroomTokens > float64(e.model.Window):
		return Tight
	}
	return Fits
}

// A history is the earlier turns of a conversation, in tokens.
type history struct {
	tokens  float64
	settled float64 // the part before the first tool result that could still be cleared
	results float64 // how many tool results it holds
	cached  float64 // how much of it, with any prefix too short to cache alone, is in the cache
	rewrite class   // why the next write to the cache is needed
}

// converse plays a conversation of so many turns, and stops if one overflows.
func (e *engine) converse(s *shape, l layout, turns int) {
	stable, retrieved := e.documentsIn(l)
	prefix := e.InstructionTokens + stable
	fixed := prefix + retrieved + e.QuestionTokens + e.ToolResultTokens
	*s = shape{documents: stable + retrieved, first: e.model.tierOf(fixed), firstPrompt: fixed}
	if prefix >= float64(e.model.MinCacheTokens) {
		s.shared = prefix
	}
	h := history{rewrite: historyWrites}
	send := func() *tally {
		prompt := fixed + h.tokens
		s.longestPrompt = max(s.longestPrompt, prompt)
		t := &s.tiers[e.model.tierOf(prompt)]
		t.requests++
		t.prompt += prompt
		if own := prefix - s.shared + h.tokens; prefix+h.tokens >= float64(e.model.MinCacheTokens) {
			t.historyRead += h.cached
			t.historyWritten[h.rewrite-historyWrites] += own - h.cached
			h.cached, h.rewrite = own, historyWrites
		}
		return t
	}
	for turn := 1; turn <= turns; turn++ {
		if e.ClearAtTokens > 0 && fixed+h.tokens > e.ClearAtTokens && e.clear(&h) {
			s.clearings++
		}
		if e.CompactAtTokens > 0 && fixed+h.tokens > e.CompactAtTokens && h.tokens > 0 {
			summary := min(e.SummaryTokens, h.tokens)
			send().summaries += summary
			h = history{tokens: summary, settled: summary, rewrite: compactionWrites}
			if s.compactions++; turn > int(e.Turns) && s.compactions > 2 && summary == e.SummaryTokens && s.longestPrompt <= float64(e.model.InputLimit()) {
				return // looking ahead for an overflow, and from here on it only repeats itself
			}
		}
		send().answers += e.AnswerTokens
		if s.longestPrompt > float64(e.model.InputLimit()) {
			s.overflowTurn = turn
			return
		}
		h.tokens += e.QuestionTokens + e.ToolResultTokens + e.AnswerTokens
		h.results++
	}
}

// clear drops the older tool results, if that frees enough. The cache is void from the first one dropped.
func (e *engine) clear(h *history) bool {
	results := h.results - e.KeepToolResults
	dropped := results * e.ToolResultTokens
	if dropped <= 0 || dropped < e.ClearAtLeastTokens {
		return false
	}
	h.cached, h.rewrite = min(h.cached, h.settled), clearingWrites
	h.tokens -= dropped
	h.settled += results * (e.QuestionTokens + e.AnswerTokens)
	h.results = e.KeepToolResults
	return true
}

// conversation reports on the history under a strategy, whose bill is given if it has one.
func (e *engine) conversation(l layout, b *bill) *Conversation {
	const mostTurnsTried = 10_000
	if e.Turns == 1 && e.ToolResultTokens == 0 {
		return nil
	}
	s := e.shapeOf(l)
	var endless shape
	e.converse(&endless, l, mostTurnsTried)
	c := &Conversation{OverflowTurn: endless.overflowTurn, Compactions: s.compactions, Clearings: s.clearings}
	if b != nil {
		c.CompactionUSD = e.classUSD(b, compactionWrites) + e.classUSD(b, summaries)
		c.ClearingUSD = e.classUSD(b, clearingWrites)
	}
	return c
}
