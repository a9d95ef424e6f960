package o200k

// An Encoder turns stretches into tokens. It reuses its buffers, so it is not safe for concurrent use.
type Encoder struct {
	*Vocabulary
	merger merger
	tokens []Token

	// For each stretch of a group.
	hashes  []hash
	whole   []Rank   // the token that it may be
	firsts  []uint32 // its first part in merger, or 0 if it is that token
	fetched byte     // only so that some reads are not optimised away
}

// A Token is a part of a stretch, and need not be whole characters.
type Token struct {
	Rank Rank
	Size uint32 // in bytes
}

// NewEncoder returns an Encoder for v.
func (v *Vocabulary) NewEncoder() *Encoder {
	return &Encoder{Vocabulary: v, merger: merger{index: v.index}}
}

// groupBytes of stretches are encoded together: enough to share their waits for memory, and few enough to stay out of it.
const groupBytes = 1024

// Encode hands the tokens of each stretch to use, which must not keep them.
func (e *Encoder) Encode(stretches [][]byte, use func(stretch int, tokens []Token)) {
	for start, end := 0, 0; start < len(stretches); start = end {
		for size := 0; end < len(stretches) && size < groupBytes; end++ {
			size += len(stretches[end])
		}
		group := stretches[start:end]
		e.lookUp(group)
		e.merge(group)
		for i, stretch := range group {
			use(start+i, e.tokensOf(i, uint32(len(stretch))))
		}
	}
}

func (e *Encoder) lookUp(group [][]byte) {
	e.hashes = e.hashes[:0]
	for _, stretch := range group {
		e.hashes = append(e.hashes, hashOf(stretch))
	}
	e.whole = e.index.findAll(e.whole, e.hashes)
	var fetched byte
	for _, rank := range e.whole {
		fetched |= e.text[e.offsets[min(rank, numTokens-1)]]
	}
	e.fetched = fetched
}

// merge spares the stretches that are tokens, since merging a token's bytes always gives that token.
func (e *Encoder) merge(group [][]byte) {
	e.merger.reset()
	e.firsts = e.firsts[:0]
	for i, stretch := range group {
		var first uint32
		if e.whole[i] == noRank || string(e.token(e.whole[i])) != string(stretch) {
			first = e.merger.add(stretch)
		}
		e.firsts = append(e.firsts, first)
	}
	e.merger.run()
}

func (e *Encoder) tokensOf(stretch int, size uint32) []Token {
	tokens, parts, first := e.tokens[:0], e.merger.parts, e.firsts[stretch]
	if first == 0 {
		tokens = append(tokens, Token{e.whole[stretch], size})
	} else {
		for i := first; i < first+size; i = parts[i].next {
			tokens = append(tokens, Token{e.index.find(parts[i].hash), parts[i].next - i})
		}
	}
	e.tokens = tokens
	return tokens
}
