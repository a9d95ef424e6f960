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
}

// A part is a token in the making, kept at the index of its first byte.
type part struct{ previous, next int32 }

// NewEncoder returns an Encoder for v.
func (v *Vocabulary) NewEncoder() *Encoder { return &Encoder{Vocabulary: v} }

// Encode returns the tokens of one piece. The slice is good until the next call.
func (e *Encoder) Encode(piece []byte) []Rank {
	if rank := e.rank(piece); rank != noRank {
		e.ranks = append(e.ranks[:0], rank)
		return e.ranks
	}
	e.merge(piece)
	e.ranks = e.ranks[:0]
	for i := int32(0); int(i) < len(piece); i = e.parts[i].next {
		e.ranks = append(e.ranks, e.rank(piece[i:e.parts[i].next]))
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
		parts[i] = part{i - 1, i + 1}
		tree[size+i] = e.offer(piece, i, i+2)
	}
	parts[size] = part{size - 1, size + 1}
	for i := size - 1; i > 0; i-- {
		tree[i] = min(tree[2*i], tree[2*i+1])
	}

	for tree[1] < noOffer {
		left := int32(tree[1])
		right := parts[left].next
		end := parts[right].next
		parts[left].next, parts[end].previous = end, left
		replay(tree, size+right, noOffer)
		replay(tree, size+left, e.offer(piece, left, parts[end].next))
		if before := parts[left].previous; before >= 0 {
			replay(tree, size+before, e.offer(piece, before, end))
		}
	}
}

const noOffer = uint64(noRank) << 32

// offer is the tournament's entry for making piece[start:end] one token.
func (e *Encoder) offer(piece []byte, start, end int32) uint64 {
	if int(end) > len(piece) {
		return noOffer
	}
	return uint64(e.rank(piece[start:end]))<<32 | uint64(start)
}

// replay sets a leaf and plays its matches again, up to the root.
func replay(tree []uint64, leaf int32, offer uint64) {
	for ; leaf > 1; leaf /= 2 {
		tree[leaf] = offer
		offer = min(offer, tree[leaf^1])
	}
	tree[1] = offer
}
