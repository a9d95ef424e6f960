package tokens

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"testing"
)

const raceDetector = false

func newCounter(tb testing.TB, options Options) *Counter {
	tb.Helper()
	c, err := New(tb.Context(), options)
	require.NoError(tb, err)
	return c
}
func assertHolds(t *testing.T, c Count, truth int) {
	t.Helper()
	assert.True(t, c.Low <= truth && truth <= c.High, "%+v does not hold %d", c, truth)
}
