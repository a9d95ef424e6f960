package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Point is a pair of values on a plot's axes.
type Point struct{ X, Y float64 }

// A Path is a line, or an area if its class fills it. Its label goes beside the line.
type Path struct {
	Class, Label string
	Points       []Point
	Keyed        bool // its label is dropped where it could mislead, and so the plot gets a key
}

// A Mark is a dot, a label or both. An empty Class draws no dot.
type Mark struct {
	Point
	Class, Label string
	Optional     bool // the label is dropped where there is no room for it
}

// A Plot draws paths and marks over two axes.
type Plot struct {
	Summary string // what a screen reader says in place of the drawing
	X, Y    Axis
	Paths   []Path
	Marks   []Mark // here and in Paths, the earlier lie on top and get the better places for their labels
}

// outline returns SVG path data in a box of 1000 by 1000.
func (p Plot) outline(path Path) string {
	data := append(make([]byte, 0, 8*len(path.Points)+1), 'M')
	for _, point := range path.Points {
		data = append(strconv.AppendInt(data, int64(thousandths(p.X.share(point.X))), 10), ' ')
		data = append(strconv.AppendInt(data, int64(thousandths(1-p.Y.share(point.Y))), 10), ' ')
	}
	return string(data)
}

// Labels are laid out for the narrowest plot, in pixels; a wider one only moves them apart.
const (
	narrowWidth, narrowHeight = 270, 260
	letterWidth, lineHeight   = 6.6, 14
)

type box struct{ left, top, right, bottom float64 }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

// A side is where a label sits relative to its point.
type side struct {
	anchor string
	dx, dy int
}

var sides = []side{
	{"end", -7, -8}, {"start", 7, 17}, {"middle", 0, -11}, {"middle", 0, 20}, {"start", 7, -8}, {"end", -7, 17},
	{"start", 10, 4}, {"end", -10, 4}, {"middle", 0, -25}, {"middle", 0, 34},
}

var (
	besideLine = sides[:2]  // the lines rise, so these two leave them clear
	squarely   = sides[2:4] // in a crowd, only a label right above or below is clearly a dot's own
)

type label struct {
	Point
	side
	class, text string
}

// A layout hands out room for labels, away from one another and from the lines.
type layout struct {
	plot   Plot
	taken  []box
	ink    [][]box // where each path runs
	labels []label
}

func (p Plot) labels() []label {
	l := layout{plot: p}
	for _, path := range p.Paths {
		l.ink = append(l.ink, l.trace(path))
	}
	for _, mark := range p.Marks {
		if !mark.Optional {
			x, y := l.pixels(mark.Point)
			l.taken = append(l.taken, box{x - 4, y - 4, x + 4, y + 4})
		}
	}
	for _, mark := range p.Marks {
		switch {
		case mark.Optional:
			l.place(mark.Label, mark.Class, true, squarely, mark.Point)
		case mark.Label != "":
			l.place(mark.Label, mark.Class, false, sides, mark.Point)
		}
	}
	for i, path := range p.Paths {
		if path.Label != "" {
			l.place(path.Label, path.Class, path.Keyed, besideLine, l.loneliest(i)...)
		}
	}
	return l.labels
}

func (l *layout) pixels(point Point) (x, y float64) {
	return math.Round(l.plot.X.share(point.X) * narrowWidth), math.Round((1 - l.plot.Y.share(point.Y)) * narrowHeight)
}

// trace follows a labelled line with a dot every few pixels.
func (l *layout) trace(path Path) (dots []box) {
	for i := 1; i < len(path.Points) && path.Label != ""; i++ {
		x0, y0 := l.pixels(path.Points[i-1])
		x1, y1 := l.pixels(path.Points[i])
		steps := math.Ceil(math.Hypot(x1-x0, y1-y0) / 10)
		for step := 0.0; step < steps; step++ {
			x, y := x0+(x1-x0)*step/steps, y0+(y1-y0)*step/steps
			dots = append(dots, box{x - 1, y - 1, x + 1, y + 1})
		}
	}
	return dots
}

// loneliest picks the points of a path that are farthest from other lines, where a label can mean only it.
func (l *layout) loneliest(path int) []Point {
	const tried, most, leastForKeyed = 12, 5, 24
	type spot struct {
		Point
		clearance float64
	}
	var spots []spot
	points := l.plot.Paths[path].Points
	for i := len(points) - 1; i >= 0; i -= len(points)/tried + 1 {
		x, y := l.pixels(points[i])
		clearance := math.Inf(1)
		for other, dots := range l.ink {
			for j := 0; j < len(dots) && other != path; j++ {
				clearance = min(clearance, math.Round(math.Abs(dots[j].left-x)+math.Abs(dots[j].top-y)))
			}
		}
		if clearance >= leastForKeyed || !l.plot.Paths[path].Keyed {
			spots = append(spots, spot{points[i], clearance})
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(b.clearance, a.clearance) })
	best := make([]Point, min(most, len(spots)))
	for i := range best {
		best[i] = spots[i].Point
	}
	return best
}

// place puts text on the least crowded side of one of the points.
func (l *layout) place(text, class string, optional bool, choices []side, points ...Point) {
	var best label
	var bestRoom box
	least := math.MaxInt
search:
	for _, point := range points {
		for _, s := range choices {
			room := l.room(text, point, s)
			if crowding := l.crowding(room); crowding < least {
				best, bestRoom, least = label{point, s, class, text}, room, crowding
			}
			if least == 0 {
				break search
			}
		}
	}
	if least == 0 || !optional {
		l.taken, l.labels = append(l.taken, bestRoom), append(l.labels, best)
	}
}

func (l *layout) room(text string, point Point, s side) box {
	x, y := l.pixels(point)
	x, y = x+float64(s.dx), y+float64(s.dy)
	width := letterWidth * float64(utf8.RuneCountInString(text))
	switch s.anchor {
	case "middle":
		x -= width / 2
	case "end":
		x -= width
	}
	return box{x, y - lineHeight + 3, x + width, y + 3}
}

// crowding weighs what a label would cover: leaving the plot is worst, then hiding a label, then crossing a line.
func (l *layout) crowding(room box) int {
	crowding := 0
	if room.left < 0 || room.right > narrowWidth+4 || room.top < -lineHeight || room.bottom > narrowHeight {
		crowding += 10_000
	}
	if slices.ContainsFunc(l.taken, room.overlaps) {
		crowding += 1000
	}
	for _, dots := range l.ink {
		for _, dot := range dots {
			if room.overlaps(dot) {
				crowding++
			}
		}
	}
	return crowding
}
