package analyze

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/plan"
	"github.com/ctxcost/ctxcost/internal/report"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// addSavings prices the changes that would lower the headline's bill, and a routed plan for the whole corpus.
// The edits are the headline's.
func (p *Project) addSavings(_ context.Context, s *Survey, edits []history.Edit, r *report.Report) error {
	r.Savings = &report.Savings{Ranked: []report.Saving{}}
	b, err := newBaseline(s, r)
	if err != nil {
		return err
	}
	if err := cmp.Or(p.addDuplicates(s, b, r.Savings), p.addInlineData(s, b, r.Savings), p.addLayout(s, b, edits, r.Savings), p.addPlan(s, r)); err != nil {
		return format.Suggest(err)
	}
	slices.SortStableFunc(r.Savings.Ranked, func(a, b report.Saving) int {
		return cmp.Or(cmp.Compare(b.USDPerMonth, a.USDPerMonth), b.Tokens-a.Tokens)
	})
	if p.HideFileNames {
		r.Savings.HideFileNames()
	}
	return nil
}

// A baseline is the headline as it stands. Savings are priced under its best
// long-context strategy, since retrieval's bill hardly depends on size or edits.
type baseline struct {
	docs   []int
	today  calc.Case
	priced calc.Case     // today, or with a window that holds anything
	usd    float64       // of priced, under the strategy
	blank  report.Saving // the fields that all savings share
}

func newBaseline(s *Survey, r *report.Report) (*baseline, error) {
	index, err := s.Index(s.Headline)
	if err != nil {
		return nil, err
	}
	part := &r.Partitions[index]
	c, err := r.Case(part, "")
	if err != nil {
		return nil, err
	}
	b := &baseline{docs: s.Partitions[index].Docs, today: c, priced: c,
		blank: report.Saving{Partition: part.ID, Before: billOf(c, part.Result)}}
	cost := plan.LongContext(part.Result)
	if part.Fit() != calc.Fits {
		b.priced = withoutWindow(c)
		result, err := b.priced.Price()
		if err != nil {
			return nil, err
		}
		cost = plan.LongContext(result)
		b.blank.IfItFitted = cost.USDPerMonth != nil
	}
	if cost.USDPerMonth == nil { // long context is ruled out
		cost = part.Strategy(cmp.Or(part.Verdict.Strategy, calc.RAG))
	}
	if b.blank.Strategy = cost.ID; cost.USDPerMonth != nil {
		b.usd = *cost.USDPerMonth
	}
	return b, nil
}

func withoutWindow(c calc.Case) calc.Case {
	c.Prices.Models = slices.Clone(c.Prices.Models)
	for i := range c.Prices.Models {
		c.Prices.Models[i].Window, c.Prices.Models[i].MaxInput = math.MaxInt32, 0
	}
	return c
}

func billOf(c calc.Case, result calc.Result) report.Bill {
	return report.Bill{Tokens: c.Corpus.Tokens, Fit: result.Strategy(calc.Uncached).Fit,
		Strategy: result.Verdict.Strategy, USDPerMonth: format.Stable(result.Verdict.USDPerMonth)}
}

// saved is how much less than the baseline a variant of it costs, under the same strategy.
func (b *baseline) saved(variant calc.Case) (float64, error) {
	cost, err := variant.Cost(b.blank.Strategy, 1)
	if cost.USDPerMonth == nil {
		return 0, err
	}
	return format.Stable(b.usd - *cost.USDPerMonth), nil
}

// without prices taking tokens out of the headline.
func (b *baseline) without(removed tokens.Count) (report.Saving, error) {
	saving, today, priced := b.blank, b.today, b.priced
	today.Corpus.Tokens -= removed.Tokens
	today.Corpus.TokensLow -= removed.Low
	today.Corpus.TokensHigh -= removed.High
	priced.Corpus = today.Corpus
	result, err := today.Price()
	if err != nil {
		return saving, err
	}
	saving.After = billOf(today, result)
	saving.USDPerMonth, err = b.saved(priced)
	return saving, err
}

func (b *baseline) holds(doc int) bool {
	_, found := slices.BinarySearch(b.docs, doc)
	return found
}

func corpusOf(count tokens.Count) calc.Corpus {
	return calc.Corpus{Tokens: count.Tokens, TokensLow: count.Low, TokensHigh: count.High}
}
