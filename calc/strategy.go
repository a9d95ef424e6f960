package calc

import "slices"

// The strategies that code outside this package names. [Strategies] lists them all.
const (
	Uncached      = "uncached"
	CacheImplicit = "cache-implicit"
	CacheStored   = "cache-stored"
	RAG           = "rag"
	HybridCore    = "hybrid-core"
	HybridFiles   = "hybrid-files"
	HybridWide    = "hybrid-wide"
)

// strategyIDs runs from the simplest strategy to the most involved: first the
// caches, in their order, then the layouts of retrieval, in theirs.
var strategyIDs = []string{
	Uncached, "cache-5m", "cache-30m", "cache-1h", "cache-12h", CacheImplicit, CacheStored,
	"cache-5m-warm", "cache-30m-warm", "cache-1h-warm", "cache-12h-warm",
	RAG, HybridCore, HybridFiles, HybridWide,
}

// A cache is a way to pay for the stable start of a prompt. With the whole
// corpus in that prefix, each is a long-context strategy.
type cache int8

const (
	noCache       cache = 0
	firstTimed    cache = 1
	implicitCache       = firstTimed + cache(NumLifetimes)
	storedCache         = implicitCache + 1
	firstWarm           = storedCache + 1
	numCaches           = firstWarm + cache(NumLifetimes)
)

func (c cache) warm() bool { return c >= firstWarm }

// lifetime is that of a cache whose entries expire after a stated time.
func (c cache) lifetime() (Lifetime, bool) {
	if c.warm() {
		return Lifetime(c - firstWarm), true
	}
	return Lifetime(c - firstTimed), c >= firstTimed && c < implicitCache
}

// A layout is what a strategy puts in the prompt.
type layout int8

const (
	wholeCorpus layout = iota
	topChunks
	coreAndChunks
	wholeFiles
	wideChunks
	numLayouts
)

// A strategy is an index into strategyIDs.
type strategy int

const (
	noStrategy    strategy = -1
	ragStrategy            = strategy(numCaches)
	numStrategies          = ragStrategy + strategy(numLayouts-topChunks)
)

func (s strategy) id() string {
	if s == noStrategy {
		return ""
	}
	return strategyIDs[s]
}

func (s strategy) layout() layout { return layout(max(0, s-ragStrategy+1)) }

func strategyOf(id string) strategy { return strategy(slices.Index(strategyIDs, id)) }

// Strategies lists the id of every strategy, simplest first.
func Strategies() []string { return slices.Clone(strategyIDs) }

// SideOf says whether a strategy sends the whole corpus or retrieves from it.
func SideOf(id string) Side {
	switch s := strategyOf(id); {
	case s == noStrategy:
		return Neither
	case s < ragStrategy:
		return LongContext
	}
	return Retrieval
}

// LifetimeOf is the cache lifetime of a strategy such as cache-1h or cache-1h-warm.
func LifetimeOf(id string) (lifetime Lifetime, keptWarm, ok bool) {
	if SideOf(id) != LongContext {
		return 0, false, false
	}
	c := cache(strategyOf(id))
	if lifetime, ok = c.lifetime(); !ok {
		return 0, false, false
	}
	return lifetime, c.warm(), true
}
