package partition

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"

	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/parallel"
	"github.com/ctxcost/ctxcost/internal/prefix"
)

// Digests returns the SHA-256 of each partition's prefix, in hex. Who belongs
// where is known only after the whole scan, so it reads the documents again,
// in path order and a few megabytes at a time.
func (s *Set) Digests(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	streams := make([]stream, len(s.Partitions))
	for i, p := range s.Partitions {
		if p.Twin == i {
			streams[i] = stream{docs: p.Docs, hash: sha256.New()}
		}
	}
	readers := make([]batchReader, parallel.Cores())
	for i := range readers {
		readers[i].Reader = c.NewReader()
	}
	const batchBytes = 2 << 20
	wrapped := make([][]byte, len(c.Documents))
	for start, end := 0, 0; start < len(c.Documents); start = end {
		for size := 0; end < len(c.Documents) && size < batchBytes; end++ {
			size += c.Documents[end].Bytes
		}
		err := parallel.For(ctx, len(readers), end-start, func(worker, i int) (err error) {
			wrapped[start+i], err = readers[worker].wrap(&c.Documents[start+i], start)
			return err
		})
		if err != nil {
			return nil, err
		}
		_ = parallel.For(ctx, len(readers), len(streams), func(_, i int) error {
			streams[i].advance(wrapped[:end])
			return nil
		})
		clear(wrapped[start:end])
	}
	digests := make([]string, len(s.Partitions))
	for i, p := range s.Partitions {
		digests[i] = hex.EncodeToString(streams[p.Twin].hash.Sum(nil))
	}
	return digests, ctx.Err()
}

// A stream hashes one prefix as its documents go by.
type stream struct {
	docs   []int
	hashed int // how many of docs
	hash   hash.Hash
}

// advance hashes those of its documents that have been read. Each comes with a separator before it.
func (s *stream) advance(wrapped [][]byte) {
	for ; s.hashed < len(s.docs) && s.docs[s.hashed] < len(wrapped); s.hashed++ {
		text := wrapped[s.docs[s.hashed]]
		if s.hashed == 0 {
			text = text[len(prefix.Separator):]
		}
		s.hash.Write(text)
	}
}

// A batchReader wraps documents into a buffer that lasts for one batch.
type batchReader struct {
	*corpus.Reader
	batch  int
	buffer []byte
}

func (r *batchReader) wrap(doc *corpus.Document, batch int) ([]byte, error) {
	text, err := r.Text(doc)
	if err != nil {
		return nil, err
	}
	if r.batch != batch {
		r.batch, r.buffer = batch, r.buffer[:0]
	}
	start := len(r.buffer)
	r.buffer = prefix.AppendDocument(append(r.buffer, prefix.Separator...), doc.Path, text)
	return r.buffer[start:], nil
}
