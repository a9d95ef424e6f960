package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Labels are laid out for the narrowest plot, in pixels; a wider one only moves them apart.
const (
	narrowWidth, narrowHeight = 270, 260
	letterWidth, lineHeight   = 6.6, 14
	marginWidth               = 80 // what labels at the lines' ends take from the width
	marginLetters             = 13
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

type label struct {
	Point
	side
	class, text string
}

// endLabels names each line at its end. The labels keep the order of the lines, and move down as far as they must.
func (p Plot) endLabels() []label {
	paths := slices.DeleteFunc(slices.Clone(p.Paths), func(path Path) bool { return path.Label == "" })
	end := func(path Path) Point { return path.Points[len(path.Points)-1] }
	slices.SortStableFunc(paths, func(a, b Path) int { return cmp.Compare(end(b).Y, end(a).Y) })
	var labels []label
	free := 0 // the highest place that is not taken
	for _, path := range paths {
		y := thousandths(1-p.Y.share(end(path).Y)) * narrowHeight / 1000
		free = max(free, y)
		for _, line := range wrap(path.Label) {
			labels = append(labels, label{Point{p.X.Max, end(path).Y}, side{"start", 6, free - y + 4}, path.Class, line})
			free += lineHeight - 1
		}
		free += 2
	}
	return labels
}

func wrap(text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= marginLetters {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// A layout hands out room for the marks' labels, away from one another and from the lines.
type layout struct {
	plot  Plot
	width float64
	taken []box
	ink   []box // where the lines run
}

func (p Plot) hasMargin() bool {
	return slices.ContainsFunc(p.Paths, func(path Path) bool { return path.Label != "" })
}

func newLayout(p Plot) *layout {
	l := &layout{plot: p, width: narrowWidth}
	if p.hasMargin() {
		l.width -= marginWidth
	}
	for _, path := range p.Paths {
		if path.Class != Region {
			l.trace(path)
		}
	}
	return l
}

func (p Plot) markLabels() (labels []label) {
	l := newLayout(p)
	for _, end := range p.endLabels() {
		l.taken = append(l.taken, l.room(end))
	}
	for _, mark := range p.Marks {
		if !mark.Optional {
			x, y := l.pixels(mark.Point)
			l.taken = append(l.taken, box{x - 4, y - 4, x + 4, y + 4})
		}
	}
	for _, mark := range p.Marks {
		if best, crowding := l.leastCrowded(mark); mark.Label != "" && (crowding == 0 || !mark.Optional) {
			l.taken, labels = append(l.taken, l.room(best)), append(labels, best)
		}
	}
	return labels
}

func (l *layout) pixels(point Point) (x, y float64) {
	return math.Round(l.plot.X.share(point.X) * l.width), math.Round((1 - l.plot.Y.share(point.Y)) * narrowHeight)
}

// trace follows a line with a dot every few pixels.
func (l *layout) trace(path Path) {
	for i := 1; i < len(path.Points); i++ {
		x0, y0 := l.pixels(path.Points[i-1])
		x1, y1 := l.pixels(path.Points[i])
		steps := math.Ceil(math.Hypot(x1-x0, y1-y0) / 10)
		for step := 0.0; step < steps; step++ {
			x, y := x0+(x1-x0)*step/steps, y0+(y1-y0)*step/steps
			l.ink = append(l.ink, box{x - 1, y - 1, x + 1, y + 1})
		}
	}
}

// leastCrowded finds the best side for a mark's label, and of equals the first.
func (l *layout) leastCrowded(mark Mark) (best label, least int) {
	choices := sides
	if mark.Optional {
		choices = sides[2:4]
	}
	least = math.MaxInt
	for i := 0; i < len(choices) && least > 0; i++ {
		tried := label{mark.Point, choices[i], mark.Class, mark.Label}
		if crowding := l.crowding(l.room(tried)); crowding < least {
			best, least = tried, crowding
		}
	}
	return best, least
}

func (l *layout) room(s label) box {
	x, y := l.pixels(s.Point)
	x, y = x+float64(s.dx), y+float64(s.dy)
	width := letterWidth * float64(utf8.RuneCountInString(s.text))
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
	for _, dot := range l.ink {
		if room.overlaps(dot) {
			crowding++
		}
	}
	return crowding
}
