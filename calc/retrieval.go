package calc

import (
	"cmp"
	"math"
)

func (e *engine) meanFileTokens() float64 { return max(1, min(e.CorpusTokens, e.sized/e.files)) }

// sizes is the measured files, or one typical file that stands for all of them.
func (e *engine) sizes() Histogram {
	if e.corpus.Sizes == nil {
		return Histogram{{int(e.FileTokens), 1}}
	}
	return e.corpus.Sizes
}

// retrieved is what plain retrieval would send from a corpus large enough.
func (e *engine) retrieved() float64 { return cmp.Or(e.retrievedTokens, e.cut.topK*e.cut.tokens) }

// documentsIn is the documents that a layout keeps in its prefix, and those it retrieves for each query.
func (e *engine) documentsIn(l layout) (stable, retrieved float64) {
	core := min(e.CoreTokens, e.CorpusTokens)
	switch l {
	case wholeCorpus:
		return e.CorpusTokens, 0
	case coreAndChunks:
		stable, retrieved = core, e.retrieved()
	case wideChunks:
		stable, retrieved = core, e.WideTokens
	case wholeFiles:
		retrieved = e.FilesPerQuery * e.FileTokens
		if e.corpus.Sizes != nil {
			retrieved = e.corpus.Sizes.drawnTokens(e.FilesPerQuery, e.cut)
		}
	default:
		retrieved = e.retrieved()
	}
	return stable, min(retrieved, e.CorpusTokens-stable)
}

// indexed is the number of chunks in the corpus, and the tokens embedded for
// each token of it: more than one, since overlaps are embedded twice.
func (e *engine) indexed() (chunks, inflation float64) {
	chunks = e.sizes().chunks(e.cut)
	return chunks * e.CorpusTokens / e.sized, 1 + (chunks-e.files)*e.cut.overlap/e.sized
}

// retrievalLines is what a month of retrieval costs beside the chat model.
// Embedders and rerankers count tokens much as cl100k does.
func (e *engine) retrievalLines(l layout) [4]Line {
	queries, inflation := e.QueriesPerMonth(), 1.0
	if e.cut.overlap > 0 && e.EditsPerDay > 0 {
		_, inflation = e.indexed()
	}
	edited := e.EditsPerDay * daysPerMonth * min(e.CorpusTokens, cmp.Or(e.corpus.EditTokens, e.meanFileTokens())) * inflation
	return [...]Line{
		newLine(Fixed, "embedding queries", queries*e.QuestionTokens/e.perCL100k/million, millionTokens, e.embedding.Input),
		newLine(Fixed, "embedding edited files", edited/e.perCL100k/million, millionTokens, e.embedding.Input),
		e.reranking(l, queries),
		newLine(Fixed, "fixed fee", 1, "month", e.RAGFixedUSD),
	}
}

// reranking pays for every chunk fetched, not only those kept.
func (e *engine) reranking(l layout, queries float64) Line {
	const documentsPerSearch, tokensPerDocument = 100, 500
	if e.reranker == &noReranker {
		return Line{}
	}
	fetched := max(e.RerankFetch, e.cut.topK)
	if l == wideChunks {
		fetched = max(fetched, e.WideTokens/e.cut.tokens)
	}
	fetched = min(fetched, max(1, e.CorpusTokens/e.cut.tokens))
	chunk := min(e.cut.tokens, e.CorpusTokens) / e.perCL100k
	if e.reranker.PerThousand > 0 {
		searches := max(1, math.Ceil(fetched*math.Ceil(chunk/tokensPerDocument)/documentsPerSearch))
		return newLine(Fixed, "reranking", queries*searches/1000, "thousand searches", e.reranker.PerThousand)
	}
	tokens := fetched * (chunk + e.QuestionTokens/e.perCL100k) // the question is scored against each chunk
	return newLine(Fixed, "reranking", queries*tokens/million, millionTokens, e.reranker.Input)
}

func (e *engine) index() *Index {
	const bytesPerDimension = 4
	chunks, inflation := e.indexed()
	chunks = max(1, math.Round(chunks))
	_, retrieved := e.documentsIn(topChunks)
	return &Index{
		ChunkTokens: e.cut.tokens, OverlapTokens: e.cut.overlap, TopK: e.cut.topK, RetrievedTokens: retrieved,
		Chunks: chunks, MeanChunkTokens: e.CorpusTokens * inflation / chunks,
		Bytes:    chunks * float64(e.embedding.Dimensions) * bytesPerDimension,
		FirstUSD: usd(e.CorpusTokens*inflation/e.perCL100k, e.embedding.Input),
	}
}
