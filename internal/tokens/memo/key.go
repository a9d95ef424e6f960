package memo

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// A key is a string of up to maxShortBytes and then a tag, or else a longer string's 128-bit hash.
type key struct{ low, high uint64 }

const (
	maxShortBytes = 15
	hashed        = 1 << 63 // no tag has this bit
)

// A keyer makes the keys of one function. By the size of a string, it has
// the masks that cut the string from sixteen bytes, and a tag of the size and the function.
type keyer [maxShortBytes + 1]struct{ low, high, tag, _ uint64 }

func newKeyer(function uint64) (k keyer) {
	for size := range uint64(len(k)) {
		k[size].low, k[size].high = 1<<(8*size)-1, 1<<(8*(max(size, 8)-8))-1 // a shift by 64 gives 0, and so all ones
		k[size].tag = function<<60 | size<<56
	}
	return k
}

// short is of for the usual string, which can be loaded as two words whatever its size.
func (k *keyer) short(window *[16]byte, size uint) key {
	shape := &k[size]
	return key{binary.LittleEndian.Uint64(window[:8]) & shape.low, binary.LittleEndian.Uint64(window[8:])&shape.high | shape.tag}
}

func (k *keyer) of(text []byte) key {
	if len(text) > maxShortBytes {
		hash := xxh3.Hash128(text)
		return key{hash.Lo ^ k[0].tag, hash.Hi | hashed}
	}
	var padded [16]byte
	copy(padded[:], text)
	return k.short(&padded, uint(len(text)))
}
