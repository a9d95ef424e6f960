package report

import (
	"fmt"
	"time"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/table"
)

// Savings is what to change for a smaller bill.
type Savings struct {
	Ranked     []Saving         `json:"ranked"`                // dearest first; they overlap, so never add them up
	Duplicates []DuplicateGroup `json:"duplicates,omitempty"`  // most tokens first
	InlineData []FileTokens     `json:"inline_data,omitempty"` // most tokens first
	Plan       *Plan            `json:"plan,omitempty"`        // nil if the corpus cannot be split, or is best left whole in a prompt
	Layout     *Layout          `json:"layout,omitempty"`      // nil without enough history, or a model with breakpoints
}

// Sentences that belong beside the figures, wherever they are shown.
const (
	SavingsOverlap = "Each saving is priced alone, against today's bill. They overlap, so they do not add up."
	DuplicatesHarm = "Near-duplicates also hurt answers: with two versions of a page in its prompt, a model may quote the wrong one."
)

// A Saving is one change and what it is worth.
type Saving struct {
	Kind   string `json:"kind"`   // folder-copy, exact-duplicates, near-duplicates, inline-data, plan or layout
	Title  string `json:"title"`  // what to do; this and Advice name no file
	Advice string `json:"advice"` // whole sentences

	Partition   string  `json:"partition"`
	Strategy    string  `json:"strategy"` // under which USDPerMonth is saved; for a plan, the one that it replaces
	USDPerMonth float64 `json:"usd_per_month"`
	IfItFitted  bool    `json:"if_it_fitted,omitempty"` // the partition is too large for Strategy, and is priced as if it were not
	Before      Bill    `json:"before"`
	After       Bill    `json:"after"`

	Files   int      `json:"files,omitempty"` // this and Tokens: what would go, from the whole corpus
	Tokens  int      `json:"tokens,omitempty"`
	Exclude []string `json:"exclude,omitempty"` // globs that remove just those files, and never a last copy

	// A copied folder is simpler to exclude whole, at the loss of the files in it that are not copies.
	FolderExclude []string     `json:"folder_exclude,omitempty"`
	FolderLoses   []FileTokens `json:"folder_loses,omitempty"`
}

// A Bill is the cheapest way to serve a partition, retrieval included.
type Bill struct {
	Tokens      int      `json:"tokens"`
	Fit         calc.Fit `json:"fit"`      // of the whole partition in a prompt
	Strategy    string   `json:"strategy"` // "plan" for a routed plan; "" if nothing fits
	USDPerMonth float64  `json:"usd_per_month"`
}

// Basis says under which strategy the saving holds and, where that is not the whole story, what becomes of the bill.
func (s Saving) Basis() string {
	basis := fmt.Sprintf("Saves %s a month on %s under %s", format.USD(s.USDPerMonth), s.Partition, s.Strategy)
	if s.IfItFitted {
		basis += ", priced as if it fitted the window"
	}
	switch before, after := s.Before, s.After; {
	case after.Strategy == "":
		return basis + "."
	case before.Strategy == "":
		return fmt.Sprintf("%s. It then fits, for %s a month (%s).", basis, format.USD(after.USDPerMonth), after.Strategy)
	case before.Strategy == after.Strategy && before.Strategy != s.Strategy && before.USDPerMonth-after.USDPerMonth < 1:
		return fmt.Sprintf("%s. The cheapest choice stays %s, at %s a month.", basis, after.Strategy, format.USD(after.USDPerMonth))
	default:
		return fmt.Sprintf("%s. The cheapest bill goes from %s (%s) to %s (%s).", basis,
			format.USD(before.USDPerMonth), before.Strategy, format.USD(after.USDPerMonth), after.Strategy)
	}
}

// A DuplicateGroup is a file to keep and its copies.
type DuplicateGroup struct {
	Keep        string       `json:"keep,omitempty"`
	Copies      []FileTokens `json:"copies"`
	Tokens      int          `json:"tokens"`        // of the copies
	USDPerMonth float64      `json:"usd_per_month"` // their part, by tokens, of the savings that remove them
}

// FileTokens names a file and the tokens of it that would go.
type FileTokens struct {
	Path       string  `json:"path,omitempty"`
	Tokens     int     `json:"tokens"`
	Similarity float64 `json:"similarity,omitempty"` // of a copy to the kept file: 1 for the same words, else an estimate of Jaccard's over five-word shingles
}

// A Plan is the cheapest way to split the whole corpus behind a router.
type Plan struct {
	Parts         []PlanPart `json:"parts"`     // the prefixes, then any part left to retrieval
	SharesBy      string     `json:"shares_by"` // "size", or "config" with the rest by size
	RouterModel   string     `json:"router_model"`
	MisrouteShare float64    `json:"misroute_share"` // of queries, which are then asked again

	// All a month. The parts and the next three make up USDPerMonth.
	USDPerMonth float64 `json:"usd_per_month"`
	RouterUSD   float64 `json:"router_usd"`
	MisrouteUSD float64 `json:"misroute_usd"`
	FixedUSD    float64 `json:"fixed_usd"` // the vector store's fee, due while any part uses it

	RetrievalUSD   *float64 `json:"retrieval_usd,omitempty"`    // retrieval for everything, to compare
	NoRetrievalUSD *float64 `json:"no_retrieval_usd,omitempty"` // the cheapest plan with no vector store, if there is one
}

// A PlanPart is one destination of the router.
type PlanPart struct {
	Partition   string  `json:"partition,omitempty"` // empty for the part left to retrieval
	Loose       bool    `json:"loose,omitempty"`     // only those of its files that are in no subfolder
	Files       int     `json:"files"`
	Tokens      int     `json:"tokens"`
	Share       float64 `json:"share"` // of the queries
	Strategy    string  `json:"strategy"`
	HitRate     float64 `json:"hit_rate"`
	USDPerMonth float64 `json:"usd_per_month"`
}

// Name is how a table calls the part.
func (p PlanPart) Name() string {
	switch {
	case p.Partition == "":
		return "everything else"
	case p.Loose:
		return p.Partition + " without subfolders"
	}
	return p.Partition
}

// Summary compares the plan with retrieval for everything, and states what it assumes.
func (p Plan) Summary() string {
	summary := fmt.Sprintf("The cheapest split has %s and costs %s a month.", format.Plural(len(p.Parts), "part"), format.USD(p.USDPerMonth))
	if p.RetrievalUSD != nil {
		summary += fmt.Sprintf(" Retrieval for everything costs %s.", format.USD(*p.RetrievalUSD))
	}
	if p.NoRetrievalUSD != nil && *p.NoRetrievalUSD > p.USDPerMonth {
		summary += fmt.Sprintf(" Leaving the vector store altogether would cost %s.", format.USD(*p.NoRetrievalUSD))
	}
	shares := "by size"
	if p.SharesBy != "size" {
		shares = "by the configured shares, and the rest by size"
	}
	return fmt.Sprintf("%s Traffic is divided %s. It assumes that one part can answer each question, and that %s sends %s of them to the wrong part first.",
		summary, shares, p.RouterModel, format.Percent(p.MisrouteShare))
}

// Table lists the parts and the overheads, which add up to the last row.
func (p Plan) Table() table.Table {
	t := table.Table{Title: "Routed plan", Header: []string{"part", "files", "tokens", "queries", "strategy", "hit rate", "USD a month"}}
	for _, part := range p.Parts {
		t.Add(table.Text(part.Name()), table.Int(part.Files), table.Int(part.Tokens), table.Percent(part.Share),
			table.Text(part.Strategy), table.Percent(part.HitRate), table.USD(part.USDPerMonth))
	}
	add := func(name string, usd float64) {
		t.Add(table.Text(name), table.Cell{}, table.Cell{}, table.Cell{}, table.Cell{}, table.Cell{}, table.USD(usd))
	}
	add("router", p.RouterUSD)
	add("misroutes", p.MisrouteUSD)
	add("vector store", p.FixedUSD)
	add("total", p.USDPerMonth)
	return t
}

// A Layout is how cache breakpoints fare against edits that had no say in placing them.
type Layout struct {
	Partition   string          `json:"partition"`
	Saved       bool            `json:"saved"`        // these are the saved layout and the edits since; else a trial on the history's newer half
	Edits       int             `json:"edits"`        // replayed
	Since       time.Time       `json:"since"`        // the first of them
	SparedShare float64         `json:"spared_share"` // of the tokens that one breakpoint would have rewritten
	Segments    []LayoutSegment `json:"segments"`     // the most stable first
}

// A LayoutSegment is the files between two breakpoints.
type LayoutSegment struct {
	Files    int `json:"files"`
	Tokens   int `json:"tokens"`
	Rewrites int `json:"rewrites"` // replayed edits that touched this segment or an earlier one
}

// Summary gives the result and how it was measured.
func (l Layout) Summary() string {
	layout := "A layout chosen from the older half of the history"
	if l.Saved {
		layout = "The saved layout"
	}
	return fmt.Sprintf("%s rewrites %s fewer tokens than one breakpoint, over the %s from %s on, which it had not seen.",
		layout, format.Percent(l.SparedShare), format.Plural(l.Edits, "edit"), l.Since.Format(time.DateOnly))
}

// Table lists the segments.
func (l Layout) Table() table.Table {
	t := table.Table{Title: "Cache layout of " + l.Partition, Header: []string{"segment", "files", "tokens", "edits that rewrote it"}}
	for i, segment := range l.Segments {
		t.Add(table.Int(i+1), table.Int(segment.Files), table.Int(segment.Tokens), table.Percent(float64(segment.Rewrites)/float64(l.Edits)))
	}
	return t
}

// Table lists the ranked savings.
func (s *Savings) Table() table.Table {
	t := table.Table{Title: "Savings", Header: []string{"change", "under", "USD a month"}}
	for _, saving := range s.Ranked {
		strategy := saving.Strategy
		if saving.IfItFitted {
			strategy += ", if it fitted"
		}
		t.Add(table.Text(saving.Title), table.Text(strategy), table.USD(saving.USDPerMonth))
	}
	return t
}

// HideFileNames drops every path and glob, and keeps the figures.
func (s *Savings) HideFileNames() {
	hide := func(files []FileTokens) {
		for i := range files {
			files[i].Path = ""
		}
	}
	for i := range s.Ranked {
		s.Ranked[i].Exclude, s.Ranked[i].FolderExclude = nil, nil
		hide(s.Ranked[i].FolderLoses)
	}
	for i := range s.Duplicates {
		s.Duplicates[i].Keep = ""
		hide(s.Duplicates[i].Copies)
	}
	hide(s.InlineData)
}
