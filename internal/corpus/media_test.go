package corpus

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheShortestRunIsFoundWhereverItStarts(t *testing.T) {
	run := strings.Repeat("aZ0+ghGH", minInlineBytes/8)
	for start := range 2 * minInlineBytes {
		text := strings.Repeat(" ", start) + run + " and so on"
		require.Equal(t, map[int]int{start: start + len(run)}, maps.Collect(base64Runs([]byte(text))))
	}
}
