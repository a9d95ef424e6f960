package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/partition"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// A Diff is what a change to the docs does, with prices and assumptions held as they are after it.
type Diff struct {
	Schema    int           `json:"schema"`
	Base      *Commit       `json:"base,omitempty"`
	Model     string        `json:"model"`
	Tokenizer string        `json:"tokenizer"`
	Method    tokens.Method `json:"method"`

	Files      []FileDiff      `json:"files"`      // those that changed, most tokens first
	Partitions []PartitionDiff `json:"partitions"` // the headline, then those that changed, most tokens first
	Crossed    []Crossed       `json:"crossed"`    // those that fail come first
	Inherited  []Budget        `json:"already_broken,omitempty"`

	after *Report
}

// A Status says what happened to a file or a partition.
type Status string

// The statuses.
const (
	Added     Status = "added"
	Removed   Status = "removed"
	Edited    Status = "edited"
	Renamed   Status = "renamed"
	Unchanged Status = "unchanged"
)

// A FileDiff is the change in one document's text.
type FileDiff struct {
	Path        string `json:"path"`
	From        string `json:"from,omitempty"` // its path before a rename
	Status      Status `json:"status"`
	TokensDelta int    `json:"tokens_delta"`
}

// A PartitionDiff is the change in one prefix. An amount is nil where either side has no price.
type PartitionDiff struct {
	ID          string   `json:"id"`
	From        string   `json:"from,omitempty"` // its id before a rename
	Status      Status   `json:"status"`
	Tokens      int      `json:"tokens"`
	TokensDelta int      `json:"tokens_delta"`
	USD         *float64 `json:"usd_per_month"` // of the verdict's strategy
	USDDelta    *float64 `json:"usd_per_month_delta"`

	PromptUSD      *float64 `json:"long_context_usd_per_month"` // of the best long-context strategy, whether or not it wins
	PromptUSDDelta *float64 `json:"long_context_usd_per_month_delta"`
	RewriteUSD     *float64 `json:"rewrite_usd"` // once, to cache the new prefix for that strategy
}

// Crossed is a line that the change takes a partition over, in either direction.
type Crossed struct {
	Partition string   `json:"partition"`
	Kind      LineKind `json:"kind"`
	Text      string   `json:"text"`
	Fails     bool     `json:"fails"` // the change broke a budget, or made a broken one worse
}

// Compare finds what changed between two reports. It prices before again, as after was priced.
// renames maps new paths to old ones; a file that moved unedited is found without it.
func Compare(before, after *Report, renames map[string]string) (*Diff, error) {
	if before.Tokenizer != after.Tokenizer || before.Method != after.Method {
		return nil, diag.Problem{
			Cause: fmt.Sprintf("one report counts %s (%s) and the other %s (%s), so every file would seem to change",
				before.Tokenizer, before.Method, after.Tokenizer, after.Method),
			Fix: "build both with the same --model and --counting"}
	}
	d := &Diff{Schema: Schema, Base: before.Commit, Model: after.Scenario.Model, Tokenizer: after.Tokenizer, Method: after.Method,
		Files: []FileDiff{}, Partitions: []PartitionDiff{}, Crossed: []Crossed{}, after: after}
	if before.Files != nil && after.Files != nil {
		d.compareFiles(before.Files, after.Files, renames)
	}
	type contents struct {
		kind, language string
		files, bytes   int
	}
	for _, pair := range match(before.asLanguageOf(after), after.Partitions, nil,
		func(p *Partition) string { return p.ID },
		func(p *Partition) contents { return contents{string(p.Kind), p.Language, p.Files, p.Bytes} },
	) {
		if err := d.comparePartition(pair.old, pair.now); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(d.Partitions, func(a, b PartitionDiff) int {
		return cmp.Or(trueFirst(a.ID == after.Headline, b.ID == after.Headline), abs(b.TokensDelta)-abs(a.TokensDelta))
	})
	slices.SortStableFunc(d.Crossed, func(a, b Crossed) int {
		return cmp.Or(trueFirst(a.Fails, b.Fails), trueFirst(a.Partition == after.Headline, b.Partition == after.Headline))
	})
	return d, nil
}

// asLanguageOf lists the report's partitions. If a later one has gained its first translation, they
// are also listed under its main language, whose partitions have new ids but are not new prefixes.
func (r *Report) asLanguageOf(later *Report) []Partition {
	headline := later.Partition(later.Headline)
	if headline == nil || headline.Language == "" || r.Headline != string(partition.All) {
		return r.Partitions
	}
	known := map[string]bool{}
	for i := range later.Partitions {
		known[later.Partitions[i].ID] = true
	}
	partitions := slices.Clone(r.Partitions)
	for _, p := range r.Partitions {
		if p.Language = headline.Language; p.Kind == partition.All {
			p.Kind = partition.Language
		}
		if p.ID = (partition.Key{Kind: p.Kind, Name: p.Name, Language: p.Language}).ID(); known[p.ID] {
			partitions = append(partitions, p)
		}
	}
	return partitions
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func abs(n int) int { return max(n, -n) }

func (d *Diff) compareFiles(before, after []File, renames map[string]string) {
	path, hash := func(f *File) string { return f.Path }, func(f *File) string { return f.Hash }
	for _, pair := range match(before, after, renames, path, hash) {
		switch old, now := pair.old, pair.now; {
		case old == nil:
			d.Files = append(d.Files, FileDiff{Path: now.Path, Status: Added, TokensDelta: now.Tokens})
		case now == nil:
			d.Files = append(d.Files, FileDiff{Path: old.Path, Status: Removed, TokensDelta: -old.Tokens})
		case old.Path != now.Path:
			d.Files = append(d.Files, FileDiff{Path: now.Path, From: old.Path, Status: Renamed, TokensDelta: now.Tokens - old.Tokens})
		case old.Hash != now.Hash:
			d.Files = append(d.Files, FileDiff{Path: now.Path, Status: Edited, TokensDelta: now.Tokens - old.Tokens})
		}
	}
	slices.SortStableFunc(d.Files, func(a, b FileDiff) int { return abs(b.TokensDelta) - abs(a.TokensDelta) })
}

// onlyMoves reports whether the change does nothing but rename files.
func (d *Diff) onlyMoves() bool {
	return len(d.Files) > 0 && !slices.ContainsFunc(d.Files, func(f FileDiff) bool { return f.Status != Renamed || f.TokensDelta != 0 })
}

func (d *Diff) comparePartition(old, now *Partition) error {
	if now == nil {
		d.Partitions = append(d.Partitions, PartitionDiff{ID: old.ID, Status: Removed, TokensDelta: -old.Tokens})
		return nil
	}
	c, err := d.after.Case(now, "")
	if err != nil {
		return err
	}
	change := PartitionDiff{ID: now.ID, Status: Added, Tokens: now.Tokens, TokensDelta: now.Tokens,
		USD: now.usd(now.Verdict.Strategy), PromptUSD: now.usd(now.longContext()), RewriteUSD: rewriteUSD(c, now.longContext())}
	if old != nil {
		old = new(*old) // with the new one's assumptions, so that only its documents differ
		old.EditsPerDay, old.EditTokens, old.Values = now.EditsPerDay, now.EditTokens, now.Values
		if err := d.after.price(old); err != nil {
			return err
		}
		change.Status, change.TokensDelta = Edited, now.Tokens-old.Tokens
		change.USDDelta = difference(change.USD, old.usd(old.Verdict.Strategy))
		change.PromptUSDDelta = difference(change.PromptUSD, old.usd(old.longContext()))
		if old.ID != now.ID {
			change.Status, change.From = Renamed, old.ID
		} else if old.SHA256 == now.SHA256 {
			change.Status, change.RewriteUSD = Unchanged, nil
		}
		d.findCrossings(old, now, TierTokens(c))
	}
	d.checkBudgets(old, now)
	if change.Status != Unchanged || now.ID == d.after.Headline {
		d.Partitions = append(d.Partitions, change)
	}
	return nil
}

// Reprice prices a saved report afresh and checks its budgets again, so that
// a diff shows no change that came only from a later release of the engine.
func (r *Report) Reprice() error {
	for i := range r.Partitions {
		if err := r.price(&r.Partitions[i]); err != nil {
			return err
		}
	}
	for i, budget := range r.Budgets {
		if p := r.Partition(budget.Partition); p != nil {
			r.Budgets[i] = budget.Check(p)
		}
	}
	return nil
}

func (r *Report) price(p *Partition) error {
	c, err := r.Case(p, "")
	if err == nil {
		p.Result, err = c.Price()
	}
	return err
}

func (p *Partition) usd(strategy string) *float64 {
	if usd := p.Strategy(strategy).USDPerMonth; usd != nil {
		return new(calc.Stable(*usd))
	}
	return nil
}

// longContext is the best strategy that sends the whole partition, or "" if none fits.
func (p *Partition) longContext() string {
	cost, _ := p.Weighed(calc.LongContext)
	return cost.ID
}

func difference(now, old *float64) *float64 {
	if now == nil || old == nil {
		return nil
	}
	return new(math.Round((*now-*old)*1e6) / 1e6)
}

// rewriteUSD prices one cold start for each tenant, or is nil if the strategy caches nothing.
func rewriteUSD(c calc.Case, strategy string) *float64 {
	if strategy == "" || strategy == calc.Uncached {
		return nil
	}
	prefix := float64(c.Corpus.Tokens) + c.Scenario.InstructionTokens
	usage := calc.Usage{Input: prefix}
	if lifetime, _, timed := calc.LifetimeOf(strategy); timed {
		usage.Input, usage.Written[lifetime] = 0, prefix
	}
	charge, err := c.Charge(usage)
	if err != nil {
		return nil
	}
	return new(calc.Stable(charge.Total() * c.Scenario.Tenants))
}

// Fails reports whether the change broke a budget or made a broken one worse.
func (d *Diff) Fails() bool { return len(d.Crossed) > 0 && d.Crossed[0].Fails }

// Notable reports whether a line is crossed, or some partition's monthly cost moves by both amounts.
func (d *Diff) Notable(minUSD, minPercent float64) bool {
	moves := func(usd, delta *float64) bool {
		return delta != nil && math.Abs(*delta) >= max(minUSD, (*usd-*delta)*minPercent/100)
	}
	return len(d.Crossed) > 0 || !d.onlyMoves() && slices.ContainsFunc(d.Partitions, func(p PartitionDiff) bool {
		return p.Status != Unchanged && (moves(p.USD, p.USDDelta) || moves(p.PromptUSD, p.PromptUSDDelta))
	})
}
