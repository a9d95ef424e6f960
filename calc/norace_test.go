//go:build !race

package calc_test

// thinning divides the number of generated scenarios; see race_test.go.
const thinning = 1
