package main

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSolveFindsTheCostsBehindTheCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	byCorpus := map[string]*equations{"sound": {}, "wrong": {}}
	for range 200 {
		a, b := float64(random.IntN(50)), float64(random.IntN(50))
		byCorpus["sound"].add([n]float64{a, b}, [3]float64{2*a + b/2, a, 3*a - b/100}, 1)
		byCorpus["wrong"].add([n]float64{a, b}, [3]float64{9 * a, 9 * b, 0}, 1)
	}
	costs := solve(byCorpus, "wrong")
	assert.Equal(t, []int32{2000, 1000}, costs[0][:2])
	assert.Equal(t, [3]int32{500, 0, 0}, costs[1], "no cost is negative")
	assert.Equal(t, [3]int32{1000, 1000, 1000}, costs[2], "a feature never seen keeps its prior")
}
