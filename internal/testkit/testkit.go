// Package testkit gives tests their files: small trees written on the spot,
// and the reference data that CTXCOST_TESTDATA names.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Trees names the real documentation trees in the reference data.
var Trees = []string{"hugo-docs", "jekyll", "otel", "react-native", "rust-blog", "rust-book", "startdebugging"}

// Data returns the path of a reference file, and skips the test where there is no reference data.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("CTXCOST_TESTDATA")
	if root == "" {
		tb.Skip("needs the reference data: set CTXCOST_TESTDATA to its absolute path")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}

// Tree unpacks one of Trees and returns its folder.
func Tree(tb testing.TB, name string) string {
	tb.Helper()
	archive, dir := Data(tb, "corpora/"+name+".tar.xz"), tb.TempDir()
	output, err := exec.CommandContext(tb.Context(), "tar", "-xf", archive, "-C", dir).CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return filepath.Join(dir, name)
}

// Write puts files, given by slash-separated path, below dir and returns dir.
func Write(tb testing.TB, dir string, files map[string]string) string {
	tb.Helper()
	for name, text := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		require.NoError(tb, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(tb, os.WriteFile(name, []byte(text), 0o644))
	}
	return dir
}
