package o200k

// A hash is a polynomial in a string's bytes, so that of two joined strings comes from their own.
type hash uint64

const (
	hashBase = 0x9e3779b97f4a7c15
	// edgeHash stands for a byte that no text has.
	edgeHash hash = 257 * hashBase % (1 << 64)
)

// basePowers reaches past the longest token, which has 128 bytes.
var basePowers = func() (powers [256]hash) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1] * hashBase
	}
	return powers
}()

func hashOfByte(b byte) hash { return (hash(b) + 1) * hashBase }

func hashOf(text []byte) (h hash) {
	for _, b := range text {
		h = h*hashBase + hash(b) + 1
	}
	return h * hashBase
}

func (h hash) join(token hash, tokenBytes uint32) hash {
	return h*basePowers[uint8(tokenBytes)] + token
}
