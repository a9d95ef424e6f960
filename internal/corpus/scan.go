package corpus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/parallel"
	"github.com/ctxcost/ctxcost/internal/sketch"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// Scan finds, reads and counts the documents of the sources. A document that
// cannot be counted is an error, so a total is never silently too small.
func Scan(ctx context.Context, sources []Source, options Options) (*Corpus, error) {
	c := &Corpus{Sources: sources}
	for i := range sources {
		if err := c.walk(ctx, i, options); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(c.Documents, func(a, b Document) int { return cmp.Compare(a.Path, b.Path) })
	for i := 1; i < len(c.Documents); i++ {
		if path := c.Documents[i].Path; path == c.Documents[i-1].Path {
			return nil, diag.Problem{File: path, Cause: "two files have this name, in different Unicode forms", Fix: "remove or rename one"}
		}
	}
	if err := c.measureAll(ctx, options); err != nil {
		return nil, err
	}
	if !options.Drafts {
		c.dropDrafts()
	}
	slices.SortFunc(c.Skipped, func(a, b Skip) int { return cmp.Compare(a.Path, b.Path) })
	return c, nil
}

func (c *Corpus) dropDrafts() {
	c.Documents = slices.DeleteFunc(c.Documents, func(doc Document) bool {
		if doc.Draft {
			c.Skipped = append(c.Skipped, Skip{Path: doc.Path, Reason: Draft})
		}
		return doc.Draft
	})
}

// measureAll fills in the documents, on as many goroutines as the counter can use.
func (c *Corpus) measureAll(ctx context.Context, options Options) error {
	measurers := make([]measurer, options.Counter.Workers())
	for i := range measurers {
		measurers[i] = measurer{Reader: c.NewReader(), options: options, counter: options.Counter.Worker(i)}
	}
	var done atomic.Int64
	warnings := make([][]diag.Problem, len(c.Documents))
	err := parallel.For(ctx, len(measurers), len(c.Documents), func(worker, i int) (err error) {
		warnings[i], err = measurers[worker].measure(ctx, &c.Documents[i])
		if options.Progress != nil {
			options.Progress(int(done.Add(1)), len(c.Documents))
		}
		return err
	})
	c.Warnings = append(c.Warnings, slices.Concat(warnings...)...)
	return err
}

// A measurer is one goroutine's buffers and counter.
type measurer struct {
	*Reader
	options Options
	counter *tokens.Worker
}

func (m *measurer) measure(ctx context.Context, doc *Document) ([]diag.Problem, error) {
	if m.options.Recall != nil {
		if known, ok := m.options.Recall(doc.Source, doc.File); ok {
			known.Path, known.Source, known.File = doc.Path, doc.Source, doc.File
			*doc = known
			return nil, nil
		}
	}
	text, err := m.read(doc)
	if err != nil {
		return nil, err
	}
	text, warnings := repair(doc, text)
	front, problems, err := parseFrontMatter(doc, text)
	if doc.FrontMatter = front; err != nil || doc.Draft && !m.options.Drafts {
		return nil, err // a draft's text goes no further, least of all to a counting API
	}
	warnings = append(warnings, problems...)

	if doc.Plain, doc.Wrapped, err = m.counter.Count(ctx, doc.Path, text); err != nil {
		return nil, fmt.Errorf("%s: %w", doc.Path, err)
	}
	doc.Bytes, doc.Hash, doc.Images = len(text), hashOf(text), countImages(text)
	if m.options.Sketch {
		doc.Sketch = sketch.Of(text)
	}
	return append(warnings, m.weighInlineData(doc, text)...), nil
}
