package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/git/gittest"
	"github.com/ctxcost/ctxcost/internal/report"
	"github.com/ctxcost/ctxcost/internal/testkit"
)

// replay rebuilds a real tree's history from its log of edits, and returns the docs folder. The log
// has no text, so a file's earlier versions are its present one less a line for each edit to come.
func replay(tb testing.TB, name string) string {
	tb.Helper()
	tree := os.DirFS(testkit.Tree(tb, name))
	log, err := os.ReadFile(testkit.Data(tb, "corpora/"+name+".edits.tsv"))
	require.NoError(tb, err)
	var edits [][]string // time, status, path
	toCome, firstStatus := map[string]int{}, map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(log)), "\n")[1:] {
		edit := strings.Split(line, "\t")
		edits, firstStatus[edit[2]] = append(edits, edit), edit[1]
		toCome[edit[2]]++
	}
	slices.Reverse(edits)

	var stream bytes.Buffer
	commit := func(when string, later time.Duration) {
		at, err := time.Parse(time.RFC3339, when)
		require.NoError(tb, err)
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter test <test@example.com> %d +0000\ndata 0\n", at.Add(later).Unix())
	}
	write := func(file string) {
		text, err := fs.ReadFile(tree, file)
		if err != nil {
			text = bytes.Repeat([]byte("A line of "+file+", which is gone.\n"), 100)
		}
		lines := bytes.SplitAfter(text, []byte("\n"))
		text = bytes.Join(lines[:max(1, len(lines)-1-toCome[file])], nil)
		fmt.Fprintf(&stream, "M 100644 inline content/%s\ndata %d\n%s\n", file, len(text), text)
	}
	commit(edits[0][0], -time.Hour)
	require.NoError(tb, fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && firstStatus[file] != "A" {
			write(file)
		}
		return err
	}))
	for i, edit := range edits {
		if i == 0 || edit[0] != edits[i-1][0] {
			commit(edit[0], 0)
		}
		if toCome[edit[2]]--; edit[1] == "D" {
			fmt.Fprintf(&stream, "D content/%s\n", edit[2])
		} else {
			write(edit[2])
		}
	}

	r := gittest.New(tb)
	load := exec.CommandContext(tb.Context(), "git", "-C", r.Dir, "fast-import", "--quiet")
	load.Stdin = &stream
	require.NoError(tb, load.Run())
	r.Git("repack", "-adf") // as a clone arrives
	r.Git("checkout", "--force")
	time.Sleep(time.Second) // or git doubts the index's times, and reads every file
	r.Git("update-index", "--refresh")
	return filepath.Join(r.Dir, "content")
}

// The log itself says how often a real tree changed.
func TestEditsOfAReplayedHistory(t *testing.T) {
	docs, site := replay(t, "otel"), t.TempDir()
	require.Zero(t, run(t.Context(), []string{"build", docs, "-o", site, "--counting=estimate"}, io.Discard, io.Discard))
	built, err := report.Read(filepath.Join(site, "report.json"))
	require.NoError(t, err)
	commits := map[string]bool{}
	for line := range strings.Lines(string(readBack(t, testkit.Data(t, "corpora/otel.edits.tsv")))) {
		edit := strings.Fields(line)
		if at, err := time.Parse(time.RFC3339, edit[0]); err == nil && strings.HasPrefix(edit[2], "ja/") && at.After(built.History.Until.AddDate(0, 0, -90)) {
			commits[edit[0]] = true
		}
	}
	require.InDelta(t, len(commits), 90**built.Partition("lang:ja").EditsPerDay, 1e-6)
}

// BenchmarkHistory reports a build's time with history over its time without, which should be at most 2.
func BenchmarkHistory(b *testing.B) {
	docs, site := replay(b, "otel"), b.TempDir()
	reportRatio(b, []string{"build", docs, "-o", site}, []string{"build", docs, "-o", site, "--history=false"})
}

// BenchmarkDiff reports the time to diff a one-file change over that of a build, which should be under 1.
func BenchmarkDiff(b *testing.B) {
	docs := testkit.Write(b, replay(b, "otel"), map[string]string{"en/docs/_index.md": "# One changed file\n"})
	reportRatio(b, []string{"diff", docs, "--base=HEAD"}, []string{"build", docs, "-o", b.TempDir()})
}

// reportRatio runs two commands in turn, and compares their best times.
func reportRatio(b *testing.B, commands ...[]string) {
	best := []float64{math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, args := range commands {
			start := time.Now()
			require.Zero(b, run(b.Context(), append(args, "--counting=estimate"), io.Discard, io.Discard))
			best[i] = min(best[i], time.Since(start).Seconds())
		}
	}
	b.ReportMetric(best[0], "seconds")
	b.ReportMetric(best[0]/best[1], "ratio")
}
