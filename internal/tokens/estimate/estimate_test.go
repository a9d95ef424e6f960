package estimate

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ctxcost/ctxcost/internal/tokens/o200k"
)

var estimator = sync.OnceValue(func() *Estimator { return New(o200k.Load(), &Fitted) })

func TestTheRangeWidensWithTheUnfamiliar(t *testing.T) {
	previous := 0.0
	for _, text := range []string{
		"The cache keeps each entry for five minutes, and every read starts the clock again.",
		"キャッシュは各エントリを五分間保持し、読み取りのたびに時計が戻ります。",
		"ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁᛃ",
		strings.Repeat("a", 5000),
	} {
		tally := estimator().Tally([]byte(text))
		share := tally.Margins()[1] / tally.Tokens[1]
		assert.Greater(t, share, previous, "%.30s", text)
		previous = share
	}
}

// The fit sees Features, and users see Tally: they must be one model.
func FuzzTallyIsFeaturesTimesCosts(f *testing.F) {
	for _, seed := range []string{"", "It's  an HTTPServer's\t_id:\n\n| 1234 |-----|", "Größe Привет 日本語 🚀 ́", "\x00\r\x7f\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want [3]float64
		for feature, amount := range estimator().Features(text) {
			for i, cost := range Fitted[feature] {
				want[i] += amount * float64(cost) / 1000
			}
		}
		got := estimator().Tally(text).Tokens
		assert.InDeltaSlice(t, want[:], got[:], 0.01+want[1]/1e5)
	})
}
