package claude

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/testkit"
)

var toy = File{"toy.json", fmt.Sprintf("%x", sha256.Sum256([]byte(toyFile)))}

func TestFetchReplacesADamagedFileAndKeepsASoundOne(t *testing.T) {
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		paths = append(paths, r.URL.Path)
		_, _ = io.WriteString(w, toyFile)
	}))
	defer server.Close()
	dir := testkit.Write(t, t.TempDir(), map[string]string{toy.Name: "damaged"})
	_, err := toy.Read(dir)
	require.ErrorIs(t, err, errChecksum)

	require.NoError(t, toy.Fetch(t.Context(), server.URL+"/data/", dir))
	require.NoError(t, toy.Fetch(t.Context(), server.URL+"/data/", dir))
	content, err := toy.Read(dir)
	require.NoError(t, err)
	assert.Len(t, content, len(toyFile))
	assert.Equal(t, []string{"/data/toy.json"}, paths)
}

func TestAFailedFetchLeavesNothing(t *testing.T) {
	for message, handler := range map[string]http.HandlerFunc{
		"wrong SHA-256": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, toyFile+" ") },
		"404 Not Found": http.NotFound,
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(len(toyFile)))
			_, _ = io.WriteString(w, toyFile[:100])
		},
	} {
		server, parent := httptest.NewServer(handler), t.TempDir()
		require.ErrorContains(t, toy.Fetch(t.Context(), server.URL, filepath.Join(parent, "vocab")), message)
		server.Close()
		left, err := os.ReadDir(parent)
		require.NoError(t, err)
		assert.Empty(t, left, message)
	}
}
