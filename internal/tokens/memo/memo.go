// Package memo remembers what short strings cost. A few thousand words make up
// most of any text, so a tokenizer that looks them up seldom has to do its real
// work. Whole keys are compared: a collision costs time, never a wrong count.
package memo

import "encoding/binary"

const (
	slotBits = 16
	// MaxShortKey is the longest key that is fast: with its length, it fits in two words.
	MaxShortKey = 15
	// MaxKey is the longest key that is kept. Those between go in a map, which is emptied when it has taken maxLongBytes.
	MaxKey       = 256
	maxLongBytes = 2 << 20
	mapEntrySize = 64
)

// A Table is a pure function of a string, with a cache of bounded size in front.
// It is not safe for concurrent use.
type Table[V any] struct {
	compute   func(key []byte) V
	short     *[1 << slotBits]slot[V]
	masks     [MaxShortKey + 1]words // by the length of a key
	long      map[string]V
	longBytes int
	last      V
}

type slot[V any] struct {
	key   words
	value V
}

type words struct{ low, high uint64 }

// New returns an empty Table for compute.
func New[V any](compute func(key []byte) V) *Table[V] {
	t := &Table[V]{compute: compute, short: new([1 << slotBits]slot[V]), long: map[string]V{}}
	for size := range t.masks {
		t.masks[size] = words{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1} // a shift by 64 gives 0, and so all ones
	}
	return t
}

// Get returns the value for text[start:end], which must not be empty. The
// pointer is good until the next call. The key comes with its surroundings so
// that it can be loaded as two words, whatever its length.
func (t *Table[V]) Get(text []byte, start, end int) *V {
	size := end - start
	if size > MaxShortKey {
		return t.getLong(text[start:end])
	}
	window := text[start:]
	if len(window) < 16 {
		var padded [16]byte
		copy(padded[:], window)
		window = padded[:]
	}
	mask := t.masks[size]
	key := words{
		binary.LittleEndian.Uint64(window) & mask.low,
		binary.LittleEndian.Uint64(window[8:])&mask.high | uint64(size)<<56,
	}

	// A key has two slots. It moves to the first when it is used, so the common keys stay there.
	i := (key.low ^ key.high*0xff51afd7ed558ccd) * 0x9e3779b97f4a7c15 >> (64 - slotBits)
	home := &t.short[i]
	if home.key != key {
		spare := &t.short[i^1]
		if *home, *spare = *spare, *home; home.key != key {
			*home = slot[V]{key, t.compute(text[start:end])}
		}
	}
	return &home.value
}

func (t *Table[V]) getLong(key []byte) *V {
	var known bool
	if t.last, known = t.long[string(key)]; known {
		return &t.last
	}
	t.last = t.compute(key)
	if len(key) <= MaxKey {
		if t.longBytes += len(key) + mapEntrySize; t.longBytes > maxLongBytes {
			clear(t.long)
			t.longBytes = 0
		}
		t.long[string(key)] = t.last
	}
	return &t.last
}
