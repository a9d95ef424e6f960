package analyze

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/report"
	"github.com/ctxcost/ctxcost/internal/textfile"
)

// Report runs every step on a survey of the work tree. today decides only which prices are stale.
func (p *Project) Report(ctx context.Context, s *Survey, today time.Time) (*report.Report, error) {
	for _, id := range slices.Sorted(maps.Keys(p.Overrides)) {
		if _, err := s.Index(id); err != nil {
			return nil, fmt.Errorf("overrides: %w", err)
		}
	}
	// Hashing keeps the cores busy through the steps that use only one.
	var digests []string
	var r *report.Report
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		digests, err = s.Digests(ctx, s.Corpus)
		return err
	})
	group.Go(func() (err error) {
		r, err = p.analyze(ctx, s)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, digest := range digests {
		r.Partitions[i].SHA256 = digest
	}
	p.flagStalePrices(r, today)
	if p.HideFileNames {
		r.Files = nil
	}
	return r, nil
}

func (p *Project) analyze(ctx context.Context, s *Survey) (*report.Report, error) {
	past := p.readPast(ctx, s)
	r, err := p.Price(ctx, s, past.rates, calc.Case.BreakEvens)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		func() error { return p.addDetails(ctx, s, r) },
		func() error { return p.addHistory(ctx, s, past, r) },
		func() error { return p.addBudgets(s, r) },
		func() error { return p.addSavings(s, past.editsOf(s.Headline), r) },
		func() error { return p.addChecks(ctx, s, r) },
		func() error { return p.addPages(r) },
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (p *Project) addPages(r *report.Report) error {
	for _, name := range p.Pages {
		text, err := textfile.Read(name)
		if err != nil {
			return fmt.Errorf("pages: %w", err)
		}
		page := corpus.ReadPage(text)
		if page.Draft && !p.Drafts {
			p.warn(diag.Problem{File: name, Cause: "is a draft, so it is not published", Fix: "pass --drafts to publish it"})
			continue
		}
		if page.Title != "" && !bytes.HasPrefix(bytes.TrimSpace(page.Body), []byte("# ")) {
			page.Body = append([]byte("# "+page.Title+"\n\n"), page.Body...)
		}
		r.Pages = append(r.Pages, report.Page{Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Markdown: page.Body})
	}
	return nil
}

// flagStalePrices lists every old price for the site, and warns only of the chat model in use.
func (p *Project) flagStalePrices(r *report.Report, today time.Time) {
	r.StalePrices = report.StaleIDs(r.Prices, today)
	if model, err := p.Base.Model(); err == nil && slices.Contains(r.StalePrices, model.ID) {
		p.warn(report.StaleWarning(model))
	}
}
