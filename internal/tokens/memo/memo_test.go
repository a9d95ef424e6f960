package memo

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryKeyGetsItsOwnValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := make([]byte, 1<<16)
	for i := range text {
		text[i] = "\x00\x00\x01ab\xff"[random.IntN(6)] // zeros look like padding
	}
	table := New(func(key []byte) string { return string(key) })
	for range 300_000 {
		start := random.IntN(len(text))
		end := min(start+1+random.IntN(24), len(text))
		if got := *table.Get(text, start, end); got != string(text[start:end]) {
			require.Equal(t, string(text[start:end]), got)
		}
	}
	assert.Less(t, len(table.long), maxLongBytes/mapEntrySize)
}

func TestAKeyIsComputedOnce(t *testing.T) {
	computed := 0
	table := New(func([]byte) int { computed++; return computed })
	text := []byte("word, a key too long for two words, a key too long for two words, word")
	assert.Equal(t, []int{1, 2, 2, 1}, []int{*table.Get(text, 0, 4), *table.Get(text, 6, 34), *table.Get(text, 36, 64), *table.Get(text, 66, 70)})
}
