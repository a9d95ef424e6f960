package analyze

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/parallel"
	"github.com/ctxcost/ctxcost/internal/partition"
	"github.com/ctxcost/ctxcost/internal/report"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// How much a partition's page lists.
const (
	largestFiles    = 10
	sectionedFiles  = 3
	largestSections = 3
	longestTitle    = 120 // characters
)

// addDetails works out the rest for the partitions that get a page.
func (p *Project) addDetails(ctx context.Context, s *Survey, r *report.Report) error {
	type listing struct {
		file      *report.LargeFile
		sectioned bool
	}
	listings := map[int][]listing{} // by document
	for _, i := range p.paged(r) {
		part := &r.Partitions[i]
		if err := evaluate(r, part, calc.Case.Explain); err != nil {
			return err
		}
		tokensOf := func(doc int) int { return s.Documents[doc].Plain[p.Tokenizer].Tokens }
		docs := largest(s.Partitions[i].Docs, largestFiles, tokensOf)
		part.Detail = &report.Detail{Largest: make([]report.LargeFile, len(docs))}
		for rank, doc := range docs {
			file := &part.Detail.Largest[rank]
			if file.Tokens = tokensOf(doc); !p.HideFileNames {
				file.Path = s.Documents[doc].Path
			}
			listings[doc] = append(listings[doc], listing{file, rank < sectionedFiles})
		}
	}
	docs := slices.Sorted(maps.Keys(listings)) // so that most go to the worker that knows their words
	readers := slices.Repeat([]corpus.Reader{*s.NewReader()}, p.Counter.Workers())
	return parallel.For(ctx, len(readers), len(docs), func(worker, i int) error {
		text, err := readers[worker].Text(&s.Documents[docs[i]])
		if err != nil {
			return err
		}
		title := p.label(corpus.ReadPage(text).Title)
		sections := sync.OnceValue(func() []report.Section { return p.largestSections(text, p.Counter.Worker(worker)) })
		for _, l := range listings[docs[i]] {
			if l.file.Title = title; l.sectioned {
				l.file.Sections = sections()
			}
		}
		return nil
	})
}

// paged picks the partitions that readers will ask for: the headline, those that the config
// names, the largest that fit, whole languages, and then the main language's cuts by size.
func (p *Project) paged(r *report.Report) []int {
	fitting, language := r.LargestFitting(report.FittingCuts), r.Partition(r.Headline).Language
	order := make([]int, len(r.Partitions))
	rank := make([]int, len(r.Partitions))
	for i := range r.Partitions {
		part := &r.Partitions[i]
		_, budgeted := p.Budgets[part.ID]
		order[i] = i
		switch {
		case part.ID == r.Headline:
			rank[i] = 0
		case budgeted || len(part.Values) > 0 || part.Kind == partition.Named:
			rank[i] = 1
		case slices.Contains(fitting, part):
			rank[i] = 2
		case part.Name == "":
			rank[i] = 3
		case part.Language == language:
			rank[i] = 4
		default:
			rank[i] = 5
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(rank[a]-rank[b], r.Partitions[b].Tokens-r.Partitions[a].Tokens)
	})
	return order[:min(len(order), p.MaxPages)]
}

func (p *Project) largestSections(text []byte, counter *tokens.Worker) []report.Section {
	all := corpus.Sections(text)
	if len(all) < 2 {
		return nil // the file says it all
	}
	// Counting is the costly part, so bytes pick the candidates.
	var sections []report.Section
	for _, section := range largest(all, 2*largestSections, func(s corpus.Section) int { return s.End - s.Start }) {
		sections = append(sections, report.Section{Heading: p.label(section.Heading), Line: section.Line,
			Tokens: counter.CountLocal(text[section.Start:section.End])[p.Tokenizer].Tokens})
	}
	return largest(sections, largestSections, func(s report.Section) int { return s.Tokens })
}

// label is a title or heading as it may be published.
func (p *Project) label(text string) string {
	if p.HideFileNames {
		return ""
	}
	if characters := []rune(text); len(characters) > longestTitle {
		return string(characters[:longestTitle]) + "…"
	}
	return text
}

// largest returns the n items of greatest size, in one pass. Of equals, the earlier comes first.
func largest[T any](items []T, n int, size func(T) int) []T {
	var top []T
	for _, item := range items {
		at := len(top)
		for at > 0 && size(top[at-1]) < size(item) {
			at--
		}
		if at < n {
			top = slices.Insert(top[:min(len(top), n-1)], at, item)
		}
	}
	return top
}
