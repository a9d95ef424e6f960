package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
)

// Summary is the report in a few lines, for a terminal.
func (r *Report) Summary() []string {
	p := r.Partition(r.Headline)
	lines := []string{
		format.Verdict(p.Verdict, r.Scenario.CurrentStrategy),
		"",
		fmt.Sprintf("Docs:    %s, %s, %s", p.ID, format.Plural(p.Files, "file"), r.countText(p)),
	}
	if c, err := r.Case(p, ""); err == nil { // it was priced from this very case
		model, _ := r.Prices.Model(c.Scenario.Model)
		edits := "edits unknown"
		if p.EditsPerDay != nil {
			edits = format.Amount("edits_per_day", *p.EditsPerDay)
		}
		lines = append(lines,
			fmt.Sprintf("Assumes: %s (%s), %s", format.Amount("queries_per_day", c.Scenario.QueriesPerDay), r.Origin(p, "queries_per_day"), edits),
			fmt.Sprintf("Prices:  %s, from %s", model.Name, strings.TrimSuffix(model.Sources[0].Name+", "+model.Sources[0].Date, ", ")))
	}
	if p.EditsPerDay == nil && r.History.Unknown != nil {
		lines = append(lines, "Edits:   "+r.History.Unknown.Error())
	}
	if p.Fit() != calc.Fits {
		for _, cut := range r.LargestFitting(3) {
			lines = append(lines, fmt.Sprintf("Fits:    %s, %s tokens. %s.", cut.ID, format.Compact(cut.Tokens), format.Headline(cut.Verdict, r.Scenario.CurrentStrategy)))
		}
	}
	if r.Savings != nil && len(r.Savings.Ranked) > 0 {
		lines = append(lines, "Saving:  "+r.Savings.Ranked[0].Title+". "+r.Savings.Ranked[0].Basis())
	}
	for _, note := range p.Notes {
		if note.Warning {
			lines = append(lines, "Beware:  "+note.Text)
		}
	}
	for _, check := range r.Checks {
		outcome := map[bool]string{true: "passed", false: "FAILED"}[check.Passed()]
		lines = append(lines, fmt.Sprintf("Check:   %s %s. %s", check.ID, outcome, check.Summary))
	}
	for _, budget := range r.Budgets {
		if budget.Broken {
			lines = append(lines, "Budget broken: "+budget.String())
		}
	}
	return lines
}

func (r *Report) countText(p *Partition) string {
	how := r.Tokenizer + " " + string(r.Method)
	if p.Low != p.High {
		how += ", " + format.Compact(p.Low) + " to " + format.Compact(p.High)
	}
	return fmt.Sprintf("%s tokens (%s)", format.Int(p.Tokens), how)
}

// BudgetBroken reports whether any partition is over a budget.
func (r *Report) BudgetBroken() bool {
	return slices.ContainsFunc(r.Budgets, func(b Budget) bool { return b.Broken })
}
