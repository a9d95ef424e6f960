// Package site turns a report into files, and puts them on disk or serves them.
package site

import (
	"io"

	"github.com/ctxcost/ctxcost/internal/report"
)

// A File is one file of the site.
type File struct {
	Path   string // from the site's root, with forward slashes
	Render func(io.Writer) error
}

// Files lists every file of the site.
func Files(r *report.Report) ([]File, error) {
	return []File{{"report.json", r.WriteJSON}, {"partitions.csv", r.WriteCSV}}, nil
}
