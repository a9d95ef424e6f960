package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
)

// Values are scenario values by key, as the user typed them.
type Values map[string]string

// Apply sets the values in a scenario.
func (v Values) Apply(s *calc.Scenario) error {
	for _, key := range slices.Sorted(maps.Keys(v)) {
		if err := format.SetField(s, key, v[key]); err != nil {
			return err
		}
	}
	return nil
}

// Case is the question that a partition puts to the engine: the scenario, what
// was measured, and the partition's own values. Every price in a report comes
// from it. With a model id, it is the same question on that model's own count.
func (r *Report) Case(p *Partition, model string) (calc.Case, error) {
	c := calc.Case{Scenario: r.Scenario, Prices: r.Prices, Log: r.Log}
	if err := p.Values.Apply(&c.Scenario); err != nil {
		return c, err
	}
	if model != "" && model != c.Scenario.Model {
		s := &c.Scenario // typed prices are those of the scenario's own model
		s.Model, s.InputPrice, s.OutputPrice, s.ReadPrice, s.ShortWritePrice, s.LongWritePrice = model, nil, nil, nil, nil, nil
	}
	chosen, err := r.Prices.Model(c.Scenario.Model)
	if err != nil {
		return c, err
	}
	count, counted := p.Counts[chosen.Tokenizer]
	if !counted {
		return c, fmt.Errorf("%s needs a %s count, which is made only when it is the report's model", chosen.ID, chosen.Tokenizer)
	}
	scale := float64(count.Tokens) / float64(p.Tokens)
	c.Corpus = calc.Corpus{Tokens: count.Tokens, TokensLow: count.Low, TokensHigh: count.High,
		Sizes: p.Sizes, Images: p.Images, EditTokens: p.EditTokens * scale}
	if scale != 1 {
		c.Corpus.Sizes = p.Sizes.Scaled(scale)
	}
	if r.Origin(p, "core_tokens") == Measured {
		c.Scenario.CoreTokens = math.Round(float64(p.CoreTokens) * scale)
	}
	if p.EditsPerDay != nil {
		c.Scenario.EditsPerDay = *p.EditsPerDay
	}
	return c, nil
}

// Origin says where a scenario value of a partition comes from.
func (r *Report) Origin(p *Partition, key string) Origin {
	_, overridden := p.Values[key]
	switch {
	case overridden:
		return Configured
	case r.Log != nil && (key == "traffic" || key == "queries_per_day"):
		return Measured
	case slices.Contains(r.Configured, key):
		return Configured
	case key == "corpus_tokens", key == "edits_per_day" && p.EditsPerDay != nil, key == "core_tokens" && p.CoreTokens > 0:
		return Measured
	}
	return Default
}

// Fit says whether the whole partition goes into the model's window.
func (p *Partition) Fit() calc.Fit { return p.Strategy(calc.Uncached).Fit }

// LargestFitting lists up to n of the headline language's cuts that fit, largest first, without repeating a prefix.
func (r *Report) LargestFitting(n int) []*Partition {
	headline := r.Partition(r.Headline)
	var fitting []*Partition
	for i := range r.Partitions {
		if p := &r.Partitions[i]; p.Language == headline.Language && p.Name != "" && p.Fit() == calc.Fits {
			fitting = append(fitting, p)
		}
	}
	slices.SortStableFunc(fitting, func(a, b *Partition) int { return b.Tokens - a.Tokens })
	fitting = slices.CompactFunc(fitting, func(a, b *Partition) bool { return a.Count == b.Count && a.Bytes == b.Bytes })
	return fitting[:min(n, len(fitting))]
}
