package parallel_test

import (
	"context"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ctxcost/ctxcost/internal/parallel"
)

func TestEachIndexIsDoneOnce(t *testing.T) {
	for workers := 1; workers <= 5; workers++ {
		for n := range 40 {
			done := make([][]int, workers) // unguarded, as calls of one worker never overlap
			require.NoError(t, parallel.For(t.Context(), workers, n, func(worker, i int) error {
				done[worker] = append(done[worker], i)
				return nil
			}))
			all := slices.Sorted(slices.Values(slices.Concat(done...)))
			require.Len(t, all, n)
			for i, index := range all {
				require.Equal(t, i, index)
			}
		}
	}
}

func TestAnErrorOrAnInterruptStopsTheLoop(t *testing.T) {
	calls := 0
	require.ErrorIs(t, parallel.For(t.Context(), 1, 10, func(int, int) error { calls++; return io.EOF }), io.EOF)

	ctx, interrupt := context.WithCancel(t.Context())
	require.ErrorIs(t, parallel.For(ctx, 1, 10, func(int, int) error { calls++; interrupt(); return nil }), context.Canceled)
	assert.Equal(t, 2, calls)
}
