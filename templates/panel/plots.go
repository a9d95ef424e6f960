package panel

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/templates/chart"
)

// A Figure is a plot and the table that backs it.
type Figure struct {
	Plot  chart.Plot
	Table Table
}

// trafficAxis holds the usual range of traffic, today's, and any more values.
func (v *View) trafficAxis(values ...float64) chart.Axis {
	const least = 0.01
	values = append(slices.Clip(values), 1, 100_000)
	if v.Scenario.QueriesPerDay > 0 {
		values = append(values, max(least, v.Scenario.QueriesPerDay))
	}
	return chart.LogAxis("Queries a day", slices.Min(values), slices.Max(values), format.Compact[float64])
}

// A curve is one line of the cost plot.
type curve struct {
	label, ink string
	cost       func(*calc.Result) calc.Cost
}

// curves are both sides' best and two strategies that give them scale.
func (v *View) curves() []curve {
	best := func(side calc.Side) curve {
		label := sideName(side)
		if why := obstacle(Best(&v.Result, side)); why != "" {
			label += " (" + why + ")"
		}
		return curve{label, string(side), func(r *calc.Result) calc.Cost { return Best(r, side) }}
	}
	one := func(id, ink string) curve {
		return curve{format.StrategyName(id), ink, func(r *calc.Result) calc.Cost { return r.Strategy(id) }}
	}
	if v.Strategy(calc.Uncached).USDPerMonth == nil {
		return []curve{best(calc.Retrieval), one(calc.HybridWide, "dotted"), one(calc.HybridFiles, "dashed")}
	}
	curves := []curve{best(calc.LongContext), best(calc.Retrieval), one(calc.Uncached, "dotted")}
	if simplest := v.Strategies[1].ID; calc.SideOf(simplest) == calc.LongContext {
		curves = append(curves, one(simplest, "dashed"))
	}
	return curves
}

// costByTraffic plots a month's cost against queries a day.
func (v *View) costByTraffic() (Figure, error) {
	const stepsPerDecade, leastUSD = 10, 0.01
	var crossings []float64
	for _, crossing := range v.BreakEven.QueriesPerDay {
		crossings = append(crossings, crossing.At)
	}
	axis := v.trafficAxis(crossings...)
	queries := calc.LogSpace(axis.Min, axis.Max, stepsPerDecade*int(math.Round(math.Log10(axis.Max/axis.Min)))+1)
	results, err := v.Sweep("queries_per_day", append(queries, crossings...))
	if err != nil {
		return Figure{}, err
	}
	plot := chart.Plot{Summary: "Monthly cost against queries a day. The table below has the figures.", X: axis}
	table := Table{Title: "Monthly cost by traffic", Header: []string{axis.Title}}
	curves, low, high := v.curves(), math.Inf(1), leastUSD
	for _, c := range curves {
		path := chart.Path{Class: c.ink, Label: c.label, Keyed: c.ink == "dotted" || c.ink == "dashed"}
		for i, x := range queries {
			if usd := c.cost(&results[i]).USDPerMonth; usd != nil {
				path.Points = append(path.Points, chart.Point{X: x, Y: *usd})
				low, high = min(low, *usd), max(high, *usd)
			}
		}
		if len(path.Points) > 0 {
			plot.Paths = append(plot.Paths, path)
		}
		table.Header = append(table.Header, c.label)
	}
	plot.Y = chart.LogAxis("Cost a month", min(max(low, leastUSD), high), high, roundUSD)
	if here := (chart.Point{X: v.Scenario.QueriesPerDay, Y: v.Verdict.USDPerMonth}); axis.Holds(here.X) && v.Verdict.Strategy != "" {
		plot.Marks = append(plot.Marks, chart.Mark{Point: here, Class: "here", Label: "You are here"})
	}
	for i, x := range crossings {
		at := chart.Point{X: x, Y: results[len(queries)+i].Verdict.USDPerMonth}
		plot.Marks = append(plot.Marks, chart.Mark{Point: at, Class: "crossing", Label: format.Compact(x)})
	}
	for i := 0; i < len(queries); i += stepsPerDecade {
		row := []Cell{Number(queries[i], format.Number(queries[i]))}
		for _, c := range curves {
			row = append(row, CostCell(c.cost(&results[i]), results[i].Verdict, 2))
		}
		table.Add(row...)
	}
	return Figure{plot, table}, nil
}

func roundUSD(usd float64) string {
	if usd < 1 {
		return format.USD(usd)
	}
	return "$" + format.Compact(usd)
}

// winnerMap shades the sizes and traffic at which the prompt wins, with a dot for this view and each of the others.
func (v *View) winnerMap(others []Size) (Figure, error) {
	const rowsPerDecade = 4
	window := float64(v.Model.InputLimit())
	plot := chart.Plot{
		Summary: "Which side is cheaper at each size and traffic. The table below has the figures.",
		X:       chart.LogAxis("Tokens of documents", min(1000, max(1, v.Size.Tokens)), max(2*window, v.Size.Tokens), format.Compact[float64]),
		Y:       v.trafficAxis(),
	}
	queries := calc.LogSpace(plot.Y.Min, plot.Y.Max, rowsPerDecade*int(math.Round(math.Log10(plot.Y.Max/plot.Y.Min)))+1)
	edges, err := v.promptEdges(plot.X, queries)
	if err != nil {
		return Figure{}, err
	}
	plot.Paths = append(regions(edges, queries), chart.Path{Class: "dashed", Points: []chart.Point{{X: window, Y: plot.Y.Min}, {X: window, Y: plot.Y.Max}}})
	plot.Marks = []chart.Mark{
		{Point: chart.Point{X: v.Size.Tokens, Y: v.Size.QueriesPerDay}, Class: "here", Label: "You are here"},
		{Point: chart.Point{X: window, Y: plot.Y.Max}, Label: "Window"},
	}
	plot.Marks = append(plot.Marks, regionLabels(plot, edges, queries)...)
	for _, size := range others {
		if plot.X.Holds(size.Tokens) {
			plot.Marks = append(plot.Marks, chart.Mark{Point: chart.Point{X: size.Tokens, Y: size.QueriesPerDay}, Class: "dot", Label: size.Label, Optional: true})
		}
	}
	table := Table{Title: "Where the prompt wins", Header: []string{plot.Y.Title, "Sizes at which the prompt wins, roughly"}}
	for i := 0; i < len(queries); i += rowsPerDecade {
		var runs []string
		for run := range slices.Chunk(edges[i], 2) {
			runs = append(runs, roughly(run[0])+"–"+roughly(run[1])+" tokens")
		}
		table.Add(Text(format.Number(queries[i])), Text(cmp.Or(strings.Join(runs, ", "), "none")))
	}
	return Figure{plot, table}, nil
}

func roughly(tokens float64) string {
	unit := math.Pow10(int(math.Log10(tokens)+1e-9) - 1)
	return format.Compact(math.Round(tokens/unit) * unit)
}

// promptEdges gives, for each traffic, the sizes at which the prompt starts and stops winning, in pairs.
func (v *View) promptEdges(sizes chart.Axis, queries []float64) ([][]float64, error) {
	const coarseSteps = 11
	coarse := calc.LogSpace(sizes.Min, sizes.Max, coarseSteps)
	winners, err := v.Winners(coarse, queries)
	if err != nil {
		return nil, err
	}
	edges := make([][]float64, len(queries))
	for q := range queries {
		for i, tokens := range coarse {
			wins := promptWins(winners[i][q])
			switch {
			case wins == (len(edges[q])%2 == 1):
			case i == 0:
				edges[q] = append(edges[q], tokens)
			default:
				edge, err := v.edgeBetween(coarse[i-1], tokens, queries[q], wins)
				if err != nil {
					return nil, err
				}
				edges[q] = append(edges[q], edge)
			}
		}
		if len(edges[q])%2 == 1 {
			edges[q] = append(edges[q], sizes.Max)
		}
	}
	return edges, nil
}

// edgeBetween narrows down, to about a pixel, the size from which the prompt wins or stops winning.
func (v *View) edgeBetween(low, high, queries float64, winsAbove bool) (float64, error) {
	const rounds, steps = 2, 7
	for range rounds {
		sizes := calc.LogSpace(low, high, steps)
		column, err := v.Winners(sizes, []float64{queries})
		if err != nil {
			return 0, err
		}
		past := max(1, slices.IndexFunc(column, func(winner []string) bool { return promptWins(winner[0]) == winsAbove }))
		low, high = sizes[past-1], sizes[past]
	}
	return math.Sqrt(low * high), nil
}

func promptWins(strategy string) bool { return calc.SideOf(strategy) == calc.LongContext }

// regions joins the edges of neighbouring rows into areas, for as long as the rows have as many edges.
func regions(edges [][]float64, queries []float64) []chart.Path {
	var paths []chart.Path
	for first, last := 0, 0; first < len(edges); first = last + 1 {
		for last = first; last+1 < len(edges) && len(edges[last+1]) == len(edges[first]); {
			last++
		}
		bottom, top := math.Sqrt(queries[first]*queries[max(0, first-1)]), math.Sqrt(queries[last]*queries[min(last+1, len(queries)-1)])
		side := func(edge int) []chart.Point {
			points := []chart.Point{{X: edges[first][edge], Y: bottom}}
			for row := first; row <= last; row++ {
				points = append(points, chart.Point{X: edges[row][edge], Y: queries[row]})
			}
			return append(points, chart.Point{X: edges[last][edge], Y: top})
		}
		for edge := 0; edge < len(edges[first]); edge += 2 {
			right := side(edge + 1)
			slices.Reverse(right)
			paths = append(paths, chart.Path{Class: "region", Points: append(side(edge), right...)})
		}
	}
	return paths
}

// regionLabels names the two sides, on the row that has the most room for each.
func regionLabels(plot chart.Plot, edges [][]float64, queries []float64) []chart.Mark {
	var prompt, retrieval chart.Point
	widestPrompt, widestRetrieval := 1.0, 1.0
	for row := 2; row < len(edges)-2; row++ {
		from := plot.X.Min
		if math.Abs(math.Log10(queries[row]/max(plot.Y.Min, plot.Marks[0].Y))) < 0.9 {
			continue // the dots are there
		}
		if n := len(edges[row]); n > 0 {
			from = edges[row][n-1]
			if width := format.Stable(from / edges[row][n-2]); width > widestPrompt {
				widestPrompt, prompt = width, chart.Point{X: math.Sqrt(from * edges[row][n-2]), Y: queries[row]}
			}
		}
		if width := format.Stable(plot.X.Max / from); width > widestRetrieval {
			widestRetrieval, retrieval = width, chart.Point{X: plot.X.Max, Y: queries[row]}
		}
	}
	marks := []chart.Mark{{Point: prompt, Label: "Prompt wins", Class: string(calc.LongContext)}, {Point: retrieval, Label: "Retrieval wins", Class: string(calc.Retrieval)}}
	return slices.DeleteFunc(marks, func(m chart.Mark) bool { return m.X == 0 })
}
