//go:build race

package calc_test

// thinning divides the number of generated scenarios. The race detector makes
// arithmetic ten times slower, and a few in parallel show it all that is shared.
const thinning = 10
