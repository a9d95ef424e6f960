package o200k

import (
	"bytes"
	"iter"
	"slices"
)

const (
	groupBits = 17
	slotBits  = 18
)

// An index finds a token's rank from its hash, with two reads and no branch. It is a perfect hash
// table: tokens fall into small groups, and each group has a seed that sends its tokens to free slots.
type index struct {
	seeds [1 << groupBits]uint8
	slots [1 << slotBits]uint64 // the low bits of the hash, then the rank
	pairs [256][256]Rank        // of two bytes, which is where every merge starts
}

func (h hash) group() uint32 { return uint32(h >> (64 - groupBits)) }

func (h hash) slot(seed uint8) uint32 {
	return uint32((h ^ hash(seed)*hashBase) * 0xff51afd7ed558ccd >> (64 - slotBits))
}

func (h hash) check() uint64 { return uint64(h) << rankBits }

// find returns the rank of the token that has hash h, or noRank. It checks only 46 bits
// of h. That is enough to be right about any two tokens joined, as go test -every-pair shows.
func (x *index) find(h hash) Rank {
	return Rank(min(x.slots[h.slot(x.seeds[h.group()])]^h.check(), uint64(noRank)))
}

// findAll is find for many at once, in the room that ranks has.
func (x *index) findAll(ranks []Rank, hashes []hash) []Rank {
	ranks = slices.Grow(ranks[:0], len(hashes))[:len(hashes)]
	for i, h := range hashes {
		ranks[i] = x.find(h)
	}
	return ranks
}

func newIndex(v *Vocabulary) *index {
	x := new(index)
	for first := range x.pairs {
		for second := range x.pairs[first] {
			x.pairs[first][second] = noRank
		}
	}
	hashes := make([]hash, numTokens)
	for rank := range Rank(numTokens) {
		token := v.token(rank)
		if hashes[rank] = hashOf(token); len(token) == 2 {
			x.pairs[token[0]][token[1]] = rank
		}
	}
	x.seat(hashes)
	return x
}

// seat gives each token a slot. The largest groups go first, while there is most room.
func (x *index) seat(hashes []hash) {
	sizes, last := make([]uint8, 1<<groupBits), make([]Rank, 1<<groupBits)
	clear(last) // a fresh page that is read before it is written faults twice
	previous := make([]Rank, len(hashes))
	for rank, h := range hashes {
		previous[rank], last[h.group()] = last[h.group()], Rank(rank)
		sizes[h.group()]++
	}
	taken, largest := new(bitset), slices.Max(sizes)
	ranks, members := make([]Rank, largest), make([]hash, largest)
	for size := largest; size > 0; size-- {
		for group := range indexesOf(sizes, size) {
			for i, rank := uint8(0), last[group]; i < size; i, rank = i+1, previous[rank] {
				ranks[i], members[i] = rank, hashes[rank]
			}
			for !taken.takeAll(members[:size], x.seeds[group]) {
				x.seeds[group]++
			}
			for i, h := range members[:size] {
				x.slots[h.slot(x.seeds[group])] = h.check() | uint64(ranks[i])
			}
		}
	}
}

func indexesOf(values []byte, value byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; ; i++ {
			gap := bytes.IndexByte(values[i:], value)
			if i += gap; gap < 0 || !yield(i) {
				return
			}
		}
	}
}

// A bitset has a bit for each of 1<<slotBits things.
type bitset [1 << slotBits / 64]uint64

func (b *bitset) bit(i uint32) uint64 { return b[i/64%uint32(len(b))] >> (i % 64) & 1 }
func (b *bitset) set(i uint32)        { b[i/64%uint32(len(b))] |= 1 << (i % 64) }
func (b *bitset) unset(i uint32)      { b[i/64%uint32(len(b))] &^= 1 << (i % 64) }

// takeAll takes the slots that a seed gives some hashes, or none if any is not free.
func (b *bitset) takeAll(hashes []hash, seed uint8) bool {
	for i, h := range hashes {
		if b.bit(h.slot(seed)) != 0 {
			for _, seated := range hashes[:i] {
				b.unset(seated.slot(seed))
			}
			return false
		}
		b.set(h.slot(seed))
	}
	return true
}
