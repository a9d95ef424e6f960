package o200k

import "slices"

// An Encoder turns pieces into tokens. It reuses its buffers, so it is not safe for concurrent use.
type Encoder struct {
	*Vocabulary
	parts []part
	// tree is a tournament over the possible merges: leaf i is the merge of the
	// part at byte i with the next, as rank<<32 | i, and the root is the least.
	tree  []uint64
	ranks []Rank
	// recent caches what two tokens make together, as left<<36 | right<<18 | both.
	// Unlike the vocabulary, it fits in the processor's cache.
	recent [1 << recentBits]uint64
}

const recentBits = 15

// A part is a token in the making, kept at the index of its first byte.
type part struct {
	previous, next int32
	rank           Rank
}

// NewEncoder returns an Encoder for v.
func (v *Vocabulary) NewEncoder() *Encoder { return &Encoder{Vocabulary: v} }

// Encode returns the tokens of one piece. The slice is good until the next call.
func (e *Encoder) Encode(piece []byte) []Rank {
	e.ranks = e.ranks[:0]
	for start, end := 0, 0; start < len(piece); start = end {
		end = e.bonds.stretchEnd(piece, start)
		if rank := e.rank(piece[start:end]); rank != noRank { // merging a token's bytes always gives that token
			e.ranks = append(e.ranks, rank)
			continue
		}
		e.merge(piece[start:end])
		for i := int32(0); int(i) < end-start; i = e.parts[i].next {
			e.ranks = append(e.ranks, e.parts[i].rank)
		}
	}
	return e.ranks
}

// merge starts from single bytes, and joins the two neighbours that make the
// lowest rank, the leftmost on a tie, for as long as any two make a token.
func (e *Encoder) merge(piece []byte) {
	size := int32(len(piece))
	e.parts = slices.Grow(e.parts[:0], len(piece)+1)[:size+1]
	e.tree = slices.Grow(e.tree[:0], 2*len(piece))[:2*size]
	parts, tree := e.parts, e.tree
	for i := range size {
		parts[i] = part{i - 1, i + 1, e.singles[piece[i]]}
		if tree[size+i] = noOffer; i+1 < size {
			tree[size+i] = uint64(e.pairRank(piece[i:]))<<32 | uint64(i)
		}
	}
	for i := size - 1; i > 0; i-- {
		tree[i] = min(tree[2*i], tree[2*i+1])
	}

	for tree[1] < noOffer {
		left := int32(tree[1])
		right := parts[left].next
		end := parts[right].next
		parts[left].next, parts[left].rank, parts[end].previous = end, Rank(tree[1]>>32), left
		replay(tree, size+right, noOffer)
		replay(tree, size+left, e.offer(piece, left))
		if before := parts[left].previous; before >= 0 {
			replay(tree, size+before, e.offer(piece, before))
		}
	}
}

const noOffer = uint64(noRank) << 32

// offer is the tournament's entry for merging the part at start with the next.
func (e *Encoder) offer(piece []byte, start int32) uint64 {
	left := e.parts[start]
	if int(left.next) == len(piece) {
		return noOffer
	}
	right := e.parts[left.next]
	pair := 1<<(2*rankBits) | uint64(left.rank)<<rankBits | uint64(right.rank) // never 0, like an empty slot
	slot := &e.recent[pair*0x9e3779b97f4a7c15>>(64-recentBits)]
	if *slot>>rankBits != pair {
		*slot = pair<<rankBits | uint64(e.rank(piece[start:right.next]))
	}
	return *slot&uint64(noRank)<<32 | uint64(start)
}

// replay sets a leaf and plays its matches again, up to the root.
func replay(tree []uint64, leaf int32, offer uint64) {
	for ; leaf > 1; leaf /= 2 {
		tree[leaf] = offer
		offer = min(offer, tree[leaf^1])
	}
	tree[1] = offer
}
