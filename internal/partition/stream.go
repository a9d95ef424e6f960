package partition

import (
	"crypto/sha256"
	"hash"

	"github.com/ctxcost/ctxcost/internal/prefix"
)

// A stream hashes one prefix as its documents go by.
type stream struct {
	docs     []int // that it has yet to take
	due      [][]byte
	dueBytes int
	hash     hash.Hash
	hashed   uint // bytes
}

// take makes due those of its documents that have been read. Each comes with a separator before it.
func (s *stream) take(wrapped [][]byte) {
	for s.dueBytes = 0; len(s.docs) > 0 && s.docs[0] < len(wrapped); s.docs = s.docs[1:] {
		text := wrapped[s.docs[0]]
		if s.hashed == 0 && s.dueBytes == 0 {
			text = text[len(prefix.Separator):]
		}
		s.due, s.dueBytes = append(s.due, text), s.dueBytes+len(text)
	}
}

// turnBytes is short enough for the processor to see the next turn while it works on this one.
const turnBytes = 2 * sha256.BlockSize

// hashTogether takes two streams in turns. Each step of SHA-256 waits for the
// last, and a core fills those waits from the other stream, which saves a quarter.
func hashTogether(a, b *stream) {
	for len(a.due) > 0 && len(b.due) > 0 {
		a.write(-a.hashed % sha256.BlockSize) // so that whole blocks follow, which need no copy
		b.write(-b.hashed % sha256.BlockSize)
		x, y := a.due[0], b.due[0]
		size := min(len(x), len(y)) &^ (turnBytes - 1)
		for i := 0; i < size; i += turnBytes {
			a.hash.Write(x[i : i+turnBytes])
			b.hash.Write(y[i : i+turnBytes])
		}
		a.due[0], b.due[0] = x[size:], y[size:]
		a.hashed, b.hashed = a.hashed+uint(size), b.hashed+uint(size)
		if len(x) < len(y) {
			a.finishDocument()
		} else {
			b.finishDocument()
		}
	}
	for _, s := range []*stream{a, b} {
		for len(s.due) > 0 {
			s.finishDocument()
		}
		s.due = nil
	}
}

// write hashes so many bytes of the first document that is due, or all that it has.
func (s *stream) write(size uint) {
	size = min(size, uint(len(s.due[0])))
	s.hash.Write(s.due[0][:size])
	s.due[0], s.hashed = s.due[0][size:], s.hashed+size
}

func (s *stream) finishDocument() {
	s.write(uint(len(s.due[0])))
	s.due = s.due[1:]
}
