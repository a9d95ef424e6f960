package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/testkit"
	"github.com/ctxcost/ctxcost/internal/tokens/anthropic/anthropictest"
)

// countAgainst moves to a folder of two documents, with no vocabulary, and
// puts handler in the place of both addresses that counting can reach.
func countAgainst(t *testing.T, handler http.Handler) (ctxcost func(args ...string) (status int, output string)) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Chdir(testkit.Write(t, t.TempDir(), map[string]string{"docs/a.md": "one two three\n", "docs/b.md": "four five\n"}))
	t.Setenv("CTXCOST_VOCAB_DIR", "vocab")
	t.Setenv("CTXCOST_VOCAB_URL", server.URL)
	t.Setenv("ANTHROPIC_BASE_URL", server.URL)
	t.Setenv("ANTHROPIC_API_KEY", anthropictest.Key)
	return func(args ...string) (int, string) {
		var stdout, stderr bytes.Buffer
		return run(t.Context(), args, &stdout, &stderr), stdout.String() + stderr.String()
	}
}

func TestTheVocabularyIsFetchedOnRequest(t *testing.T) {
	mirror := http.FileServer(http.Dir(testkit.Data(t, "tokens/vocab")))
	for _, args := range [][]string{{"vocab", "fetch"}, {"scan", "docs", "--counting", "vocab"}} {
		ctxcost := countAgainst(t, mirror)
		_, output := ctxcost("scan", "docs", "--format", "json")
		assert.Contains(t, output, `"method": "estimate"`)
		status, output := ctxcost(args...)
		require.Zero(t, status, output)
		_, output = ctxcost("scan", "docs", "--format", "json")
		assert.Contains(t, output, `"method": "vocab"`)
	}
}

func TestAWrongVocabularyIsNotKept(t *testing.T) {
	ctxcost := countAgainst(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }))
	for _, args := range [][]string{{"vocab", "fetch"}, {"scan", "docs", "--counting", "vocab"}} {
		status, output := ctxcost(args...)
		assert.Equal(t, 2, status)
		assert.Contains(t, output, "wrong SHA-256 checksum")
		assert.NoDirExists(t, "vocab")
	}
}

func TestCountingByAPI(t *testing.T) {
	api := new(anthropictest.API)
	ctxcost := countAgainst(t, api)
	ctxcost("scan", "docs")
	assert.Empty(t, api.Asked(), "a key alone sends nothing")

	status, output := ctxcost("scan", "docs", "--counting", "api", "--format", "json")
	require.Zero(t, status, output)
	assert.Contains(t, output, `"method": "api"`)
	assert.ElementsMatch(t, []string{"a", "one two three\n", "four five\n"}, api.Asked())

	require.NoError(t, os.Rename("docs/a.md", "docs/moved.md"))
	testkit.Write(t, "docs", map[string]string{"b.md": "changed\n"})
	api.Fail(anthropictest.Failure{Status: http.StatusTooManyRequests, Message: "cap reached"})
	status, output = ctxcost("scan", "docs", "--counting", "api")
	assert.Equal(t, 2, status)
	assert.Contains(t, output, "cap reached")

	status, output = ctxcost("build", "docs", "-o", "site", "--counting", "api")
	require.Zero(t, status, output)
	assert.Equal(t, []string{"a", "changed\n"}, api.Asked())
	require.NoError(t, filepath.WalkDir(".", func(path string, _ os.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		assert.NotContains(t, output+string(content), anthropictest.Key, path)
		return err
	}))
}
