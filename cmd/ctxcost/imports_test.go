package main

import (
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestImportsRunDownwards holds the code to the table in the manual, so neither can drift.
func TestImportsRunDownwards(t *testing.T) {
	const module = "github.com/ctxcost/ctxcost/"
	rows := map[string]int{}
	page := manualPages(t)[filepath.Join(repository, "docs", "architecture.md")]
	for i, row := range regexp.MustCompile("(?m)^\\| (`[^|]+`) \\|").FindAllStringSubmatch(page, -1) {
		for name := range strings.SplitSeq(row[1], ", ") {
			rows[strings.Trim(name, "`")] = i
		}
	}
	// A package that is not listed belongs to its parent.
	listed := func(name string) string {
		for ; name != "."; name = path.Dir(name) {
			if _, ok := rows[name]; ok {
				break
			}
		}
		return name
	}

	output, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(output)) {
		names := strings.Fields(line)
		from := listed(strings.TrimPrefix(names[0], module))
		require.NotEqual(t, ".", from, "%s has no row", names[0])
		for _, name := range names[1:] {
			inner, ours := strings.CutPrefix(name, module)
			if to := listed(inner); ours && to != from {
				assert.Less(t, rows[from], rows[to], "%s imports %s", names[0], name)
			}
			if from == "calc" {
				assert.NotRegexp(t, `\.|^(os|io/fs|net|syscall)\b`, name, "calc has no dependencies and does no I/O")
			}
		}
	}
}
