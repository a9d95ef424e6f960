package chart

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func plain(x float64) string { return fmt.Sprint(x) }

func TestAxesEndOnRoundNumbers(t *testing.T) {
	assert.Equal(t, []Tick{{10, "10"}, {100, "100"}, {1000, "1000"}}, LogAxis("", 37, 1000, plain).Ticks)
	assert.Equal(t, []Tick{{0, "0"}, {200, "200"}, {400, "400"}, {600, "600"}, {800, "800"}}, LinearAxis("", 730, plain).Ticks)
	assert.LessOrEqual(t, len(LogAxis("", 0.01, 1e18, plain).Ticks), 7)
}

func TestValuesStayOnTheAxis(t *testing.T) {
	axis := LogAxis("", 1, 100, plain)
	for value, want := range map[float64]string{0: "0.0%", 10: "50.0%", 1e9: "100.0%"} {
		assert.Equal(t, want, axis.across(value))
	}
}

func TestCrowdedLabelsNeitherOverlapNorLeave(t *testing.T) {
	plot := Plot{X: Axis{Max: 100}, Y: Axis{Max: 100}, Marks: []Mark{
		{Point: Point{50, 50}, Label: "You are here"}, {Point: Point{52, 51}, Label: "583 a day"}, {Point: Point{48, 49}, Label: "83.7 a day"},
		{Point: Point{0, 0}, Label: "Corner"}, {Point: Point{100, 100}, Label: "Far corner"}, {Point: Point{50, 50}, Label: "No room for this", Optional: true},
	}}
	labels, l := plot.markLabels(), newLayout(plot)
	require.Len(t, labels, 5)
	for _, placed := range labels {
		room := l.room(placed)
		assert.Zero(t, l.crowding(room), placed.text)
		l.taken = append(l.taken, room)
	}
}

func TestLinesThatEndTogetherAreLabelledInOrderAndApart(t *testing.T) {
	plot := Plot{X: Axis{Max: 100}, Y: Axis{Max: 100}, Paths: []Path{
		{Label: "Lower", Points: []Point{{0, 90}, {100, 50}}}, {Label: "Upper, and too long for a line", Points: []Point{{0, 0}, {100, 51}}},
	}}
	var texts []string
	l, above := newLayout(plot), box{}
	for _, placed := range plot.endLabels() {
		room := l.room(placed)
		assert.Greater(t, room.left, l.width, "in the margin")
		assert.GreaterOrEqual(t, room.top, above.bottom-1)
		texts, above = append(texts, placed.text), room
	}
	assert.Equal(t, []string{"Upper, and", "too long for", "a line", "Lower"}, texts)
}
