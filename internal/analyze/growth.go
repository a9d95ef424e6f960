package analyze

import (
	"context"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/parallel"
	"github.com/ctxcost/ctxcost/internal/partition"
	"github.com/ctxcost/ctxcost/internal/report"
)

const (
	followedPartitions = 6
	fewestTrendDays    = 14
)

// growth follows the main partitions through sampled revisions up to the work tree.
func (h *past) growth(ctx context.Context, s *Survey, r *report.Report) ([]report.Growth, error) {
	p := h.project
	followed := p.paged(r)
	followed = followed[:min(len(followed), followedPartitions)]
	local, today, err := h.baseline(ctx, s)
	if err != nil {
		return nil, err
	}
	times := h.span.Samples()
	sizes := make([][]int, len(times)) // by time, then by partition followed
	err = parallel.For(ctx, 2, len(times), func(_, at int) (err error) {
		then := today
		if at < len(times)-1 {
			if then, err = local.survey(ctx, h.sourcesAt(times[at])); err != nil {
				return err
			}
		}
		for _, i := range followed {
			sizes[at] = append(sizes[at], p.tokensOf(then, s.Partitions[i].Key))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var growth []report.Growth
	for n, i := range followed {
		var points []report.GrowthPoint
		scale := float64(r.Partitions[i].Tokens) / float64(sizes[len(times)-1][n]) // 1, unless the API counted today
		for at, when := range times {
			if size := sizes[at][n]; size > 0 || points != nil {
				points = append(points, report.GrowthPoint{Time: when, Tokens: int(math.Round(float64(size) * scale))})
			}
		}
		if len(points) > 1 {
			growth = append(growth, p.extrapolate(r, &r.Partitions[i], points))
		}
	}
	return growth, nil
}

// baseline returns the archive for old revisions, and the work tree as that archive counts it.
func (h *past) baseline(ctx context.Context, s *Survey) (local *archive, today *Survey, err error) {
	if local, err = h.offline(ctx); err != nil {
		return nil, nil, err
	}
	if today = s; local != h.archive {
		if today, err = h.project.SurveyOf(ctx, s.Sources, local.options); err != nil {
			return nil, nil, err
		}
	}
	return local, today, local.reuse(ctx, today)
}

func (h *past) sourcesAt(when time.Time) (sources []corpus.Source) {
	for i, log := range h.logs {
		tree, dir := log.At(when)
		sources = append(sources, h.source(i, tree, dir))
	}
	return sources
}

// tokensOf is a partition's size in any survey, even one from before the first translation gave ids a language.
func (p *Project) tokensOf(s *Survey, key partition.Key) int {
	if s.Headline == string(partition.All) && len(s.Places) > 0 && s.Places[0].Language == key.Language {
		if key.Language = ""; key.Kind == partition.Language {
			key.Kind = partition.All
		}
	}
	i := slices.IndexFunc(s.Partitions, func(part partition.Partition) bool { return part.Key == key })
	if i < 0 {
		return 0
	}
	return p.PrefixCounts(s, s.Partitions[i].Docs)[p.Tokenizer].Tokens
}

// extrapolate carries a partition's trend on from today to each limit above it.
func (p *Project) extrapolate(r *report.Report, part *report.Partition, points []report.GrowthPoint) report.Growth {
	g := report.Growth{Partition: part.ID, Points: points, TokensPerDay: trend(points), Limits: p.limitsAbove(r, part)}
	if g.TokensPerDay == nil || *g.TokensPerDay <= 0 {
		return g
	}
	for i, limit := range g.Limits {
		if days := float64(limit.Tokens-part.Tokens) / *g.TokensPerDay; days < 365*report.GrowthHorizonYears {
			g.Limits[i].Met = points[len(points)-1].Time.AddDate(0, 0, int(math.Ceil(days)))
		}
	}
	return g
}

// trend is the least-squares slope in tokens a day, or nil if the points are too few or too close.
func trend(points []report.GrowthPoint) *float64 {
	daysAt := func(i int) float64 { return points[i].Time.Sub(points[0].Time).Hours() / 24 }
	if len(points) < 3 || daysAt(len(points)-1) < fewestTrendDays {
		return nil
	}
	var meanDays, covariance, variance float64
	for i := range points {
		meanDays += daysAt(i) / float64(len(points))
	}
	for i, point := range points {
		offset := daysAt(i) - meanDays
		covariance += offset * float64(point.Tokens-points[0].Tokens)
		variance += offset * offset
	}
	return new(format.Stable(covariance / variance))
}

func (p *Project) limitsAbove(r *report.Report, part *report.Partition) []report.GrowthLimit {
	limits := []report.GrowthLimit{}
	c, _ := r.Case(part, "") // the partition has been priced
	model, _ := c.Model()
	add := func(kind report.LineKind, tokens int) {
		if tokens >= part.Tokens {
			limits = append(limits, report.GrowthLimit{Kind: kind, Tokens: tokens})
		}
	}
	add(report.WindowLine, sort.Search(model.Window, func(size int) bool {
		c.Scenario.CorpusTokens = float64(size + 1)
		result, _ := c.Price()
		return result.Strategy(calc.Uncached).Fit != calc.Fits
	}))
	add(report.TierLine, report.TierTokens(c))
	for _, crossing := range part.BreakEven.CorpusTokens {
		if crossing.Cause == "price" {
			add(report.BreakEvenLine, int(math.Round(crossing.At)))
		}
	}
	if most := p.Budgets[part.ID].MaxTokens; most != nil {
		add(report.BudgetLine, *most)
	}
	slices.SortStableFunc(limits, func(a, b report.GrowthLimit) int { return a.Tokens - b.Tokens })
	return limits
}
