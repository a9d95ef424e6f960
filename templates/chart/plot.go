package chart

import "strconv"

// A Point is a pair of values on a plot's axes.
type Point struct{ X, Y float64 }

// Region is the class of a Path that is an area.
const Region = "region"

// A Path is a line or an area. Its label goes in the margin, at the line's end.
type Path struct {
	Class, Label string
	Points       []Point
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
	Marks   []Mark // the earlier lie on top and get the better places for their labels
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
