package calc

import (
	"cmp"
	"slices"
)

// An engine is a Case that has been checked and resolved. Searches move one
// input thousands of times, so what follows from the sizes and what follows
// from the traffic are remembered apart.
type engine struct {
	Scenario
	corpus    Corpus
	log       *Log
	model     *Model
	embedding *Embedding
	reranker  *Reranker
	tariffs   [2]tariff
	offered   [numStrategies]bool
	ruledOut  [numStrategies]Reason
	competes  [numStrategies]bool

	perCL100k       float64 // the model's tokens for one of a chunker's or an embedder's
	low, high       float64 // the token range, as multiples of the corpus
	files, sized    float64 // the totals of corpus.Sizes
	retrievedTokens float64 // set by a search, in place of the chunks' product

	cut       chunking
	shapes    [numLayouts]memo[shape]
	overflows [numLayouts]memo[int]
	visits    [2][numCaches]memo[visits] // with no edits, and with the scenario's
}

type memo[T any] struct {
	value T
	known bool
}

// tokensPerCL100k is how many tokens each tokenizer makes of English markdown, for one of cl100k's.
func tokensPerCL100k(tokenizer string) float64 {
	switch tokenizer {
	case "claude-new":
		return 1.55
	case "claude-old":
		return 1.12
	case "gemini":
		return 1.1
	}
	return 1
}

// start is small enough to be inlined, so the engine, which is large, stays on its caller's stack.
func (c *Case) start() (*engine, error) {
	e := new(engine)
	return e, e.load(c)
}

func (e *engine) load(c *Case) error {
	if err := c.Scenario.Validate(); err != nil {
		return err
	}
	e.Scenario, e.corpus, e.log = c.Scenario, c.Corpus, c.Log
	if err := e.resolve(c.Prices); err != nil {
		return err
	}
	if e.Traffic == TrafficLog {
		if e.log == nil {
			return &FieldError{Key: "traffic", Got: TrafficLog, Want: "random, even or bursts when there is no log of timestamps"}
		}
		e.HoursPerDay, e.DaysPerWeek = 24, 7
	}
	e.measure()
	e.admit()
	return nil
}

// resolve looks the models up and settles their prices.
func (e *engine) resolve(prices Prices) (err error) {
	if e.model, err = prices.Model(e.Model); err != nil {
		return err
	}
	if e.embedding, err = prices.Embedding(e.Embedding); err != nil {
		return err
	}
	if e.reranker, err = prices.Reranker(e.Reranker); err != nil {
		return err
	}
	e.model = e.withTypedPrices(e.model)
	if e.tariffs, err = e.model.tariffs(Terms{Region: e.Region, DiscountPercent: e.DiscountPercent}); err != nil {
		return &FieldError{Key: "region", Got: e.Region, Want: "one in which " + e.model.ID + " has a known price, such as global"}
	}
	e.perCL100k = tokensPerCL100k(e.model.Tokenizer)
	return nil
}

// measure takes the size, its range and the files from the corpus, as far as it knows them.
func (e *engine) measure() {
	measured := float64(e.corpus.Tokens)
	e.CorpusTokens = cmp.Or(e.CorpusTokens, measured)
	e.low, e.high = 1, 1
	if measured = cmp.Or(measured, e.CorpusTokens); e.corpus.TokensHigh > 0 && measured > 0 {
		e.low, e.high = min(1, float64(e.corpus.TokensLow)/measured), max(1, float64(e.corpus.TokensHigh)/measured)
	}
	if e.files, e.sized = e.corpus.Sizes.totals(); e.sized == 0 {
		e.corpus.Sizes, e.files, e.sized = nil, 1, e.FileTokens
	}
	e.resize()
}

// resize forgets what followed from the sizes.
func (e *engine) resize() {
	e.cut = e.chunking(e.perCL100k, e.meanFileTokens())
	for l := range e.shapes {
		e.shapes[l].known, e.overflows[l].known = false, false
	}
}

// admit settles which strategies are shown, and which of those may win.
func (e *engine) admit() {
	for s := range numStrategies {
		l := s.layout()
		if l == wholeCorpus {
			e.offered[s] = e.sells(cache(s))
		} else {
			e.offered[s] = l != coreAndChunks || e.CoreTokens > 0
		}
		listed := slices.Contains(e.Strategies, s.id())
		switch {
		case e.Permissions == perUser && e.sharesDocuments(l):
			e.ruledOut[s] = Permissions
		case len(e.Strategies) > 0 && !listed:
			e.ruledOut[s] = NotListed
		default:
			e.competes[s] = e.offered[s] && (listed || s <= ragStrategy)
		}
	}
}

// sells reports whether the model has every price that a cache needs.
func (e *engine) sells(c cache) bool {
	if c == noCache {
		return true
	}
	for i := range e.tariffs {
		t := &e.tariffs[i]
		if !known(t.read) || !known(t.writeFor(c)) {
			return false
		}
	}
	return (c != implicitCache || e.model.ImplicitCache) && (c != storedCache || known(e.tariffs[0].storage))
}

// sharesDocuments reports whether a layout puts documents in the prefix that all users get.
func (e *engine) sharesDocuments(l layout) bool {
	return l == wholeCorpus || e.CoreTokens > 0 && (l == coreAndChunks || l == wideChunks)
}
