package partition

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/parallel"
	"github.com/ctxcost/ctxcost/internal/prefix"
)

const batchBytes = 2 << 20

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
		readers[i] = batchReader{Reader: c.NewReader(), buffer: make([]byte, 0, 2*batchBytes/len(readers))}
	}
	wrapped := make([][]byte, len(c.Documents))
	for start, end := 0, 0; start < len(c.Documents); start = end {
		for size := 0; end < len(c.Documents) && size < batchBytes; end++ {
			size += c.Documents[end].Bytes
		}
		err := parallel.For(ctx, len(readers), end-start, func(worker, i int) (err error) {
			wrapped[start+i], err = readers[worker].wrap(&c.Documents[start+i], start)
			return err
		})
		if err == nil {
			err = hashBatch(ctx, streams, wrapped[:end])
		}
		if err != nil {
			return nil, err
		}
		clear(wrapped[start:end])
	}
	digests := make([]string, len(s.Partitions))
	for i, p := range s.Partitions {
		digests[i] = hex.EncodeToString(streams[p.Twin].hash.Sum(nil))
	}
	return digests, nil
}

// hashBatch brings the streams up to the end of wrapped, in pairs that have about as much to hash.
func hashBatch(ctx context.Context, streams []stream, wrapped [][]byte) error {
	var due []*stream
	for i := range streams {
		if streams[i].take(wrapped); streams[i].dueBytes > 0 {
			due = append(due, &streams[i])
		}
	}
	slices.SortFunc(due, func(a, b *stream) int { return b.dueBytes - a.dueBytes })
	due = append(due, new(stream)) // for one that has no partner
	return parallel.For(ctx, parallel.Cores(), len(due)/2, func(_, i int) error {
		hashTogether(due[2*i], due[2*i+1])
		return nil
	})
}

// A batchReader wraps documents into a buffer that lasts for one batch.
type batchReader struct {
	*corpus.Reader
	batch  int
	buffer []byte
}

// wrap puts a separator before the document.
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
