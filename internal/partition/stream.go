package partition

import (
	"crypto/sha256"
	"hash"

	"github.com/ctxcost/ctxcost/internal/prefix"
)

// A stream hashes one prefix as its documents go by.
type stream struct {
	docs        []int
	next        int         // the first of docs that it has yet to start on
	text        []byte      // what is left of the one before
	hash        hash.Cloner // nil until it branches off
	hashedBytes uint
	branches    []*stream // that wait for it, the nearest last
	started     []*stream // that have just branched off
}

// A batch has, by document, the wrapped texts that have been read last. Each comes with a separator before it.
type batch [][]byte

func (s *stream) bytesIn(b batch) (size int) {
	for i := s.next; s.hash != nil && i < len(s.docs) && s.docs[i] < len(b); i++ {
		size += len(b[s.docs[i]])
	}
	return size
}

// hasMore moves on to the next document if need be, and reports whether the batch had one.
func (s *stream) hasMore(b batch) bool {
	if len(s.text) > 0 {
		return true
	}
	if s.branchOff(); s.next < len(s.docs) && s.docs[s.next] < len(b) {
		if s.text = b[s.docs[s.next]]; s.next == 0 {
			s.text = s.text[len(prefix.Separator):]
		}
		s.next++
	}
	return len(s.text) > 0
}

// write hashes so many bytes of the present document, or all that it has.
func (s *stream) write(size uint) {
	size = min(size, uint(len(s.text)))
	s.hash.Write(s.text[:size])
	s.text, s.hashedBytes = s.text[size:], s.hashedBytes+size
}

// hashTogether takes two streams through a batch in short turns. Each step of SHA-256 waits
// for the last, and a core fills those waits from the other stream, which saves a quarter.
func hashTogether(x, y *stream, b batch) {
	const turnBytes = 2 * sha256.BlockSize
	for x.hasMore(b) && y.hasMore(b) {
		x.write(turnBytes - x.hashedBytes%sha256.BlockSize) // up to the end of a block, so that it need not be copied
		y.write(turnBytes - y.hashedBytes%sha256.BlockSize)
	}
	for _, s := range []*stream{x, y} {
		for s.hasMore(b) {
			s.write(uint(len(s.text)))
		}
	}
}
