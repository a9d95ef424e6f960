package scaffold

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDocsFolder(t *testing.T) {
	for files, want := range map[string]string{
		"README.md": ".",
		"README.md CHANGELOG.md pkg/a/README.md docs/guide/a.md": "docs",
		"README.md pkg/README.md Docs/API.md":                    "Docs",
		"content/en/docs/a.md content/en/blog/b.md":              "content",
		"README.md website/docs/a.md website/blog/b.md":          "website/docs",
		"README.md src/SUMMARY.md src/one.md src/two.md":         "src",
		"README.md 資料/概要.md":                                     "資料",
		"a.md b.md team/c.md hr/d.md tools/doc/e.md":             ".",
	} {
		assert.Equal(t, want, docsFolder(strings.Fields(files)), files)
	}
}

func TestParseAction(t *testing.T) {
	for typed, want := range map[string]string{
		"owner/repo@v1.2": "owner/repo@v1.2", "owner/repo/sub@main": "owner/repo/sub@main",
		".": "./", "./": "./", "./tools/ctxcost/": "./tools/ctxcost", ".github/actions/cost": "./.github/actions/cost",
	} {
		got, err := parseAction(typed)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, typed := range []string{"owner/repo", "repo@v1", "../other", "/tmp/action", "https://example.com/owner/repo@v1", "a/b@v1\nrun: x", "./${{ x }}"} {
		_, err := parseAction(typed)
		require.ErrorContains(t, err, "OWNER/REPO@REF", typed)
	}
}
