package report

import (
	"slices"

	"github.com/ctxcost/ctxcost/internal/table"
)

// A Check is what audit, lint or eval found, in the one shape that the terminal and the site draw.
// It holds totals only: no request id, prompt, question, quote or local path.
type Check struct {
	ID       string        `json:"id"`      // audit, lint or eval
	Title    string        `json:"title"`   // a heading for its page
	Summary  string        `json:"summary"` // the outcome in a sentence or two
	Findings []Finding     `json:"findings,omitempty"`
	Tables   []table.Table `json:"tables"`
	Notes    []string      `json:"notes,omitempty"`  // methods, sources and limits of the figures
	Config   string        `json:"config,omitempty"` // YAML to paste into ctxcost.yaml
}

// A Finding is one thing to put right.
type Finding struct {
	Rule  string `json:"rule"`
	Fails bool   `json:"fails"` // otherwise it is advice
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

// Passed reports whether no finding fails the check.
func (c Check) Passed() bool {
	return !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.Fails })
}
