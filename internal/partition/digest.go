package partition

import (
	"context"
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
	streams := newStreams(s.Partitions)
	readers := make([]batchReader, parallel.Cores())
	for i := range readers {
		readers[i] = batchReader{Reader: c.NewReader(), buffer: make([]byte, 0, 2*batchBytes/len(readers))}
	}
	wrapped := make(batch, len(c.Documents))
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
	for i := range digests {
		digests[i] = hex.EncodeToString(streams[i].hash.Sum(nil))
	}
	return digests, nil
}

// hashBatch takes the streams through a batch, in pairs that have about as much to hash.
func hashBatch(ctx context.Context, streams []stream, b batch) error {
	type job struct {
		*stream
		bytes int
	}
	var jobs []job
	for i := range streams {
		if size := streams[i].bytesIn(b); size > 0 {
			jobs = append(jobs, job{&streams[i], size})
		}
	}
	for len(jobs) > 0 {
		slices.SortFunc(jobs, func(a, b job) int { return b.bytes - a.bytes })
		done := slices.Concat(jobs, []job{{stream: new(stream)}}) // a partner for the odd one out
		err := parallel.For(ctx, parallel.Cores(), len(done)/2, func(_, i int) error {
			hashTogether(done[2*i].stream, done[2*i+1].stream, b)
			return nil
		})
		if err != nil {
			return err
		}
		jobs = nil
		for _, trunk := range done {
			for _, s := range trunk.started {
				jobs = append(jobs, job{s, s.bytesIn(b)})
			}
			trunk.started = nil
		}
	}
	return nil
}

// A batchReader wraps documents into a buffer that lasts for one batch.
type batchReader struct {
	*corpus.Reader
	first  int // the first document of that batch
	buffer []byte
}

// wrap puts a separator before the document.
func (r *batchReader) wrap(doc *corpus.Document, first int) ([]byte, error) {
	text, err := r.Text(doc)
	if err != nil {
		return nil, err
	}
	if r.first != first {
		r.first, r.buffer = first, r.buffer[:0]
	}
	start := len(r.buffer)
	r.buffer = prefix.AppendDocument(append(r.buffer, prefix.Separator...), doc.Path, text)
	return r.buffer[start:], nil
}
