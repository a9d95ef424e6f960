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

// The lines rise, so the first two sides leave them clear. In a crowd, only the next two are clearly a dot's own.
var sides = []side{
	{"end", -7, -8}, {"start", 7, 17}, {"middle", 0, -11}, {"middle", 0, 20}, {"start", 7, -8}, {"end", -7, 17},
	{"start", 10, 4}, {"end", -10, 4}, {"middle", 0, -25}, {"middle", 0, 34},
}

// A spot is a place that a label could take.
type spot struct {
	Point
	side
}

func around(point Point, choices []side) []spot {
	spots := make([]spot, len(choices))
	for i, s := range choices {
		spots[i] = spot{point, s}
	}
	return spots
}

type label struct {
	spot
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
			l.place(mark.Label, mark.Class, true, around(mark.Point, sides[2:4]))
		case mark.Label != "":
			l.place(mark.Label, mark.Class, false, around(mark.Point, sides))
		}
	}
	for i, path := range p.Paths {
		if path.Label != "" {
			l.place(path.Label, path.Class, path.Keyed, l.beside(i))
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

// beside lists spots along a path, each on the side away from the nearest other line, the loneliest first.
func (l *layout) beside(path int) []spot {
	const tried, leastForKeyed = 12, 24
	var spots []spot
	clearance, points := map[spot]float64{}, l.plot.Paths[path].Points
	for i := len(points) - 1; i >= 0; i -= len(points)/tried + 1 {
		distance, above := l.nearestOther(path, points[i])
		at := spot{points[i], sides[0]}
		if above {
			at.side = sides[1]
		}
		if distance >= leastForKeyed || !l.plot.Paths[path].Keyed {
			spots, clearance[at] = append(spots, at), distance
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return cmp.Compare(clearance[b], clearance[a]) })
	return spots
}

func (l *layout) nearestOther(path int, point Point) (distance float64, above bool) {
	x, y := l.pixels(point)
	distance = math.Inf(1)
	for other, dots := range l.ink {
		for i := 0; i < len(dots) && other != path; i++ {
			dx, dy := dots[i].left+1-x, dots[i].top+1-y
			if d := math.Round(math.Abs(dx) + math.Abs(dy)); d < distance {
				distance, above = d, dx+dy < 0
			}
		}
	}
	return distance, above
}

// place puts text in the least crowded spot, and of equals in the first.
func (l *layout) place(text, class string, optional bool, spots []spot) {
	best, least := spot{}, math.MaxInt
	for i := 0; i < len(spots) && least > 0; i++ {
		if crowding := l.crowding(l.room(text, spots[i])); crowding < least {
			best, least = spots[i], crowding
		}
	}
	if least == 0 || !optional && len(spots) > 0 {
		l.taken, l.labels = append(l.taken, l.room(text, best)), append(l.labels, label{best, class, text})
	}
}

func (l *layout) room(text string, s spot) box {
	x, y := l.pixels(s.Point)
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
