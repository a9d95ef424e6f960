package corpus

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func requireSameAsWhole(t *testing.T, memo *yamlMemo, text string) {
	t.Helper()
	want, wantErr := parseYAML([]byte(text))
	got, err := memo.parse([]byte(text))
	delete(want, "title")
	delete(got, "title")
	require.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(err), "%q", text)
	require.Equal(t, want, got, "%q", text)
}

func TestEntriesReadApartEqualTheWhole(t *testing.T) {
	keys := strings.Split("title: |about: |about: |cSpell:ignore: |tags: |Draft: |lang: |tags:|a:|  - |- |  b: |<<: |#||--- |... |? ", "|")
	atoms := strings.Split("go|go|go|draft: true|\n|\n  |true|é|日本|1.10|/a| | |: |:|#| #|\"|\"|'|'|\\|[|]|{|}|,|&x |*x|!|>-|>|2|.|?|—|%|@|`|-|\t|\r|\x7f|\u0085|\u2028|\ufeff|\uffff", "|")
	random, memo := rand.New(rand.NewPCG(1, 2)), new(yamlMemo)
	for range 40_000 {
		var text strings.Builder
		for range 1 + random.IntN(3) {
			text.WriteString(keys[random.IntN(1+random.IntN(len(keys)))])
			for range random.IntN(6) {
				text.WriteString(atoms[random.IntN(len(atoms))])
			}
			text.WriteString("\n")
		}
		requireSameAsWhole(t, memo, text.String())
	}
	assert.LessOrEqual(t, len(memo.parsed), maxMemoEntries)
}

func TestHeadersOfOneShapeReachTheParserOnce(t *testing.T) {
	memo := new(yamlMemo)
	requireSameAsWhole(t, memo, "title: \"Setup: Linux\"\nabout:\n  size: Größe in C#\ndate: 2026-01-02\ntags: [go]\n")
	parsed := len(memo.parsed)
	requireSameAsWhole(t, memo, "title: \"Tuning: the cache\"\nabout:\n  kind: 日本語 F#\ndate: 2025-12-31\ntags: [go]\n")
	assert.Len(t, memo.parsed, parsed)
}

func FuzzEntriesReadApartEqualTheWhole(f *testing.F) {
	for _, seed := range []string{"title: a\ntags: [b,\nc: d]\n", "about: 'x'\nlang: \"a\nb: c\"\n", "a: b\r...\ndraft: true\n", "a: &x {draft: true}\n<<: *x\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { requireSameAsWhole(t, new(yamlMemo), strings.ToValidUTF8(text, "")) })
}
