package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/git/gittest"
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

// BenchmarkHistory reports how a build with history compares with one without, which should be
// at most 2, and how the diff of a one-file change compares with a build, which should be under 1.
func BenchmarkHistory(b *testing.B) {
	docs := replay(b, "otel")
	testkit.Write(b, docs, map[string]string{"en/docs/_index.md": "# One changed file\n"})
	timed := func(args ...string) float64 {
		start := time.Now()
		require.Zero(b, run(b.Context(), append(args, docs, "--counting=estimate"), io.Discard, io.Discard))
		return time.Since(start).Seconds()
	}
	var without, with, diff []float64
	for b.Loop() {
		without = append(without, timed("build", "-o", b.TempDir(), "--history=false"))
		with = append(with, timed("build", "-o", b.TempDir()))
		diff = append(diff, timed("diff", "--base=HEAD"))
	}
	b.ReportMetric(slices.Min(with), "build-s")
	b.ReportMetric(slices.Min(with)/slices.Min(without), "history/build")
	b.ReportMetric(slices.Min(diff)/slices.Min(with), "diff/build")
}
