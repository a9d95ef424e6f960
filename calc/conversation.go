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

// A talk is a conversation as it is being played into a shape.
type talk struct {
	*engine
	shape   *shape
	history history
	prefix  float64 // the instructions, and any documents that stay
	perTurn float64 // what a turn adds to the history
}

// converse plays a conversation of so many turns, and stops if one overflows.
func (e *engine) converse(s *shape, l layout, turns int) {
	stable, retrieved := e.documentsIn(l)
	t := talk{engine: e, shape: s, history: history{rewrite: historyWrites}, prefix: e.InstructionTokens + stable}
	t.perTurn = e.QuestionTokens + e.ToolResultTokens + e.AnswerTokens
	first := t.prefix + retrieved + e.QuestionTokens + e.ToolResultTokens
	*s = shape{documents: stable + retrieved, first: e.model.tierOf(first), firstPrompt: first}
	if t.prefix >= float64(e.model.MinCacheTokens) {
		s.shared = t.prefix
	}
	limit := float64(e.model.InputLimit())
	for turn := 1; turn <= turns; {
		if e.ClearAtTokens > 0 && t.prompt() > e.ClearAtTokens && e.clear(&t.history) {
			s.clearings++
		}
		if e.CompactAtTokens > 0 && t.prompt() > e.CompactAtTokens && t.history.tokens > 0 {
			t.compact()
			repeats := s.compactions > 2 && t.history.tokens == e.SummaryTokens
			if repeats && turn > int(e.Turns) && s.longestPrompt <= limit {
				return // it was looking ahead for an overflow, and none will come
			}
		}
		alike := 1
		if turn < turns && s.longestPrompt <= limit {
			alike = t.turnsAlike(turns-turn+1, limit)
		}
		t.send(float64(alike)).answers += float64(alike) * e.AnswerTokens
		if s.longestPrompt > limit {
			s.overflowTurn = turn
			return
		}
		t.history.tokens += float64(alike) * t.perTurn
		t.history.results += float64(alike)
		turn += alike
	}
}

// prompt is the length of the next request.
func (t *talk) prompt() float64 { return t.shape.firstPrompt + t.history.tokens }

// turnsAlike counts the turns, from this one on, that pass no threshold and so can be summed at once.
func (t *talk) turnsAlike(most int, limit float64) int {
	prompt := t.prompt()
	for _, trigger := range [...]float64{t.ClearAtTokens, t.CompactAtTokens} {
		if trigger > 0 {
			limit = min(limit, trigger)
		}
	}
	if tier := t.model.Tier; tier != nil && prompt <= float64(tier.Above) {
		limit = min(limit, float64(tier.Above))
	}
	if short := float64(t.model.MinCacheTokens) - t.prefix - t.history.tokens; short > 0 {
		limit = min(limit, prompt+short-1)
	}
	if prompt >= limit {
		return 1
	}
	return int(min(float64(most), 1+(limit-prompt)/t.perTurn))
}

// send tallies n requests, each a turn longer than the last.
func (t *talk) send(n float64) *tally {
	s, h := t.shape, &t.history
	first, growth := t.prompt(), (n-1)*t.perTurn
	s.longestPrompt = max(s.longestPrompt, first+growth)
	to := &s.tiers[t.model.tierOf(first)]
	to.requests += n
	to.prompt += n * (first + growth/2)
	if t.prefix+h.tokens < float64(t.model.MinCacheTokens) {
		return to
	}
	// Each request reads what the last one cached, and writes the rest.
	own := t.prefix - s.shared + h.tokens
	to.historyRead += h.cached + (n-1)*(own+(growth-t.perTurn)/2)
	to.historyWritten[h.rewrite-historyWrites] += own - h.cached
	to.historyWritten[0] += growth
	h.cached, h.rewrite = own+growth, historyWrites
	return to
}

// compact sends one more request, whose summary replaces the history.
func (t *talk) compact() {
	summary := min(t.SummaryTokens, t.history.tokens)
	t.send(1).summaries += summary
	t.history = history{tokens: summary, settled: summary, rewrite: compactionWrites}
	t.shape.compactions++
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
	if e.Turns == 1 && e.ToolResultTokens == 0 {
		return nil
	}
	s := e.shapeOf(l)
	c := &Conversation{OverflowTurn: e.overflowTurn(l), Compactions: s.compactions, Clearings: s.clearings}
	if b != nil {
		c.CompactionUSD = e.classUSD(b, compactionWrites) + e.classUSD(b, summaries)
		c.ClearingUSD = e.classUSD(b, clearingWrites)
	}
	return c
}

// overflowTurn is the first turn too long for the model, were the conversation to go on; 0 if there is none.
func (e *engine) overflowTurn(l layout) int {
	const mostTurnsTried = 10_000
	m := &e.overflows[l]
	if !m.known {
		var endless shape
		e.converse(&endless, l, mostTurnsTried)
		*m = memo[int]{endless.overflowTurn, true}
	}
	return m.value
}
