// Package parallel spreads a loop over the cores. It sits at the bottom.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Cores is how many goroutines can run at once.
func Cores() int { return runtime.GOMAXPROCS(0) }

// For calls do for each i below n, in rising order, on that many goroutines,
// until one call fails or ctx ends. Calls with the same worker number never
// overlap, so it can index buffers.
func For(ctx context.Context, workers, n int, do func(worker, i int) error) error {
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for worker := range min(workers, n) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(worker, i); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
