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

// For calls do for each i below n, on that many goroutines, until one call fails
// or ctx ends. Calls with the same worker number never overlap, so it can index buffers.
//
// Each worker takes a stretch of its own, and then helps with the others'.
// Neighbouring documents share their words, so this keeps a worker's caches warm.
func For(ctx context.Context, workers, n int, do func(worker, i int) error) error {
	workers = min(workers, n)
	taken := make([]atomic.Int64, workers) // of each stretch
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		group.Go(func() error {
			for turn := range workers {
				stretch := (worker + turn) % workers
				start, end := stretch*n/workers, (stretch+1)*n/workers
				next := func() int { return start + int(taken[stretch].Add(1)) - 1 }
				for i := next(); i < end && ctx.Err() == nil; i = next() {
					if err := do(worker, i); err != nil {
						return err
					}
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
