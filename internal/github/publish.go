package github

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/internal/report"
)

// Results are what one job found, and how it is to be told.
type Results struct {
	Report *report.Report
	Site   string // the folder that the report was written to

	// On a pull request, one of these is set.
	Diff    *report.Diff
	DiffErr error

	Comment            bool
	Subject            string // tells this comment from that of a job on other docs
	MinUSD, MinPercent float64
}

// Publish writes the job's summary and output, and sees to the comment. It returns
// lines for the job's log, and whether a budget fails the job: on a pull request
// only one that the change broke or made worse, and otherwise any that is broken.
func (r Run) Publish(ctx context.Context, results Results) (log []string, fails bool, err error) {
	summary, failures := summarize(results.Report), []string{}
	switch diff := results.Diff; {
	case results.DiffErr != nil:
		log = append(log, annotation("warning", "The pull request was not compared with its base, so no budget was checked: "+results.DiffErr.Error()))
	case diff != nil:
		summary = diff.Markdown() + "\n" + summary
		for _, line := range diff.Crossed {
			if line.Fails {
				failures = append(failures, line.Text)
			}
		}
		if !results.Comment {
			break
		}
		if err := r.keepComment(ctx, results.Subject, diff.Markdown(), diff.Notable(results.MinUSD, results.MinPercent)); err != nil {
			log = append(log, annotation("notice", "The report is in the job summary and not in a comment: "+err.Error()))
		}
	default:
		for _, budget := range results.Report.Budgets {
			if budget.Broken {
				failures = append(failures, "Budget broken: "+budget.String())
			}
		}
	}
	for _, failure := range failures {
		log = append(log, annotation("error", failure))
	}
	return log, len(failures) > 0, errors.Join(appendTo(r.summaryFile, summary), appendTo(r.outputFile, "site="+results.Site+"\n"))
}

func summarize(r *report.Report) string {
	const mostLines = 100 // far within a summary's 1 MiB
	lines := slices.DeleteFunc(r.Summary(), func(line string) bool { return line == "" })
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ") // a terminal's columns
	}
	return report.Markdown("the docs today", lines[:min(len(lines), mostLines)], nil, nil)
}
