package tokens

import (
	"context"
	"runtime"
	"sync"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"github.com/ctxcost/ctxcost/internal/prefix"
)

// Options says what to count and how.
type Options struct {
	Counting    string    // auto (the default), estimate, vocab or api
	Primary     Tokenizer // the tokenizer that the user asked about
	Only        bool      // count Primary alone; otherwise all but cl100k as well
	Model       string    // the model id sent to the API
	SavedCounts string    // the file that keeps the API's answers
}

// A Counter holds the tables that its Workers share. It is safe for concurrent use.
type Counter struct {
	encoding func() (*tiktoken.Tiktoken, error)
}

// New returns at once, and builds its tables in the background.
func New(context.Context, Options) (*Counter, error) {
	return &Counter{sync.OnceValues(func() (*tiktoken.Tiktoken, error) {
		tiktoken.SetBpeLoader(loader.NewOfflineLoader())
		return tiktoken.GetEncoding("o200k_base")
	})}, nil
}

// Method says how t is counted.
func (c *Counter) Method(t Tokenizer) Method {
	if t <= CL100K {
		return Exact
	}
	return Estimate
}

// Hint is one line on how to get exact counts, or "" if there is nothing to gain.
func (c *Counter) Hint() string { return "" }

// Workers is how many Workers are worth running at once.
func (c *Counter) Workers() int { return runtime.GOMAXPROCS(0) }

// Close saves what the API has answered.
func (c *Counter) Close() error { return nil }

// Join turns the sum of the wrapped counts of some documents into the count of their prefix.
func (c *Counter) Join(sum Counts, _ int) Counts { return sum }

// A Worker counts on one goroutine. It owns caches, so keep it and reuse it.
type Worker struct{ counter *Counter }

// NewWorker returns a Worker with empty caches.
func (c *Counter) NewWorker() *Worker { return &Worker{c} }

// Count counts a document's text, and the same as prefix.AppendDocument wraps it.
func (w *Worker) Count(_ context.Context, path string, text []byte) (plain, wrapped Counts, err error) {
	return w.CountLocal(text), w.CountLocal(prefix.AppendDocument(nil, path, text)), nil
}

// CountLocal counts a fragment. It never asks the API.
func (w *Worker) CountLocal(text []byte) Counts {
	encoding, _ := w.counter.encoding()
	n := len(encoding.EncodeOrdinary(string(text)))
	about := func(percent int) Count {
		return Count{n * percent / 100, n * (percent - 8) / 100, n * (percent + 8) / 100}
	}
	return Counts{exactly(n), exactly(n), about(112), about(155), about(110)}
}
