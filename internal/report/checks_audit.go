package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/audit"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/table"
)

// AuditCheck puts an audit into words and tables.
func AuditCheck(r *audit.Result) Check {
	c := Check{ID: "audit", Title: "The bill against the forecast"}
	cost := "cost " + format.USD(r.USD)
	if len(r.Models) == 0 {
		cost = "could not be priced"
	} else if !r.Complete {
		cost = "cost at least " + format.USD(r.USD) + " (incomplete)"
	}
	calls := format.Plural(r.Requests, "request")
	if r.PeriodTotals > 0 {
		calls += " and " + format.Plural(r.PeriodTotals, "report row")
		c.Notes = append(c.Notes, "A row of a usage report sums many requests, so it is priced below any long-prompt tier and says nothing of misses.")
	}
	c.Summary = fmt.Sprintf("%s %s. The hit rate was %s of prompt tokens, with %s.", calls, cost, format.Percent(r.HitRate), format.Plural(r.ColdStarts, "cold start"))
	c.addBills(r)
	c.addUnpriced(r)
	c.addMisses(r)
	c.addLatency(r.Latency)
	if r.Workload != nil {
		c.addForecast(r.Workload)
		c.addPolicies(r.Workload)
		c.Config = scenarioYAML(r.Workload.Scenario)
	} else if len(r.Models) > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("A forecast needs the times of %d or more requests to a chat model, over a minute or more.", audit.FewestQueries))
	}
	if r.Copies > 0 {
		c.Notes = append(c.Notes, "Left out as copies of a call already counted: "+format.Plural(r.Copies, "record")+".")
	}
	return c
}

func tokenCell(n int64) table.Cell { return table.Number(float64(n), format.Int(n)) }

func (c *Check) addBills(r *audit.Result) {
	t := table.Table{Title: "The bill", Header: []string{"model", "requests", "input", "written", "read", "output", "hit rate", "cost"}}
	for _, b := range r.Models {
		t.Add(table.Text(b.Model), table.Int(b.Requests), tokenCell(b.InputTokens), tokenCell(b.WrittenTokens), tokenCell(b.ReadTokens),
			tokenCell(b.OutputTokens), table.Percent(b.HitRate), billCell(b.USD, r.USD))
		c.notePrices(b.Model, b.Source)
		const fix = "log cache_creation's split by lifetime, or set current_strategy to the one in use"
		if b.Outlived {
			c.add("unknown-lifetime", false, fmt.Sprintf("%s's writes are priced as %s, but its entries lived longer, so the bill is probably higher", b.Model, b.AssumedLifetime), fix)
		} else if b.AssumedLifetime != "" {
			c.Notes = append(c.Notes, fmt.Sprintf("The log does not give the lifetime of %s's writes, so they are priced as %s; to change that, %s.", b.Model, b.AssumedLifetime, fix))
		}
	}
	c.addTable(t)
}

func (c *Check) addUnpriced(r *audit.Result) {
	t := table.Table{Title: "Unpriced, and left out of the cost", Header: []string{"model", "calls", "tokens", "why"}}
	calls := 0
	for i, u := range r.Unpriced {
		if calls += u.Calls; i < mostRows {
			t.Add(table.Text(u.Model), table.Int(u.Calls), tokenCell(u.Tokens), table.Text(u.Reason))
		}
	}
	if c.addTable(t); calls > 0 {
		c.add("unpriced", false, "no price is known for "+format.Plural(calls, "call"), "add the prices under models in the config; for records without a model, set model")
	}
	if r.Searching > 0 {
		c.add("search-fees", false, "the fees for web searches in "+format.Plural(r.Searching, "call")+" are left out", "add them from the invoice")
	}
	if r.BadLines > 0 {
		c.add("bad-lines", false, format.Plural(r.BadLines, "line")+" could not be read", "mend the lines that ctxcost audit names")
	}
}

// explainMiss gives a cause in words, and what to do about it.
func explainMiss(cause audit.Cause) (what, fix string) {
	switch cause {
	case audit.NeverEngaged:
		return "caching never engaged", "put cache_control on the last block that every request shares, or set current_strategy to rag if these requests retrieve"
	case audit.TooShort:
		return "the prefix is under the minimum", "lengthen the stable prefix, or choose a model with a lower minimum"
	case audit.FirstUse:
		return "the first write", ""
	case audit.Expired:
		return "the entry had expired", "buy a longer lifetime, or keep the entry warm"
	case audit.Changed:
		return "the prefix changed within its lifetime", "give two consecutive requests to ctxcost lint, which finds where they differ"
	case audit.Raced:
		return "the entry was still being written", "send one request, and the rest once its answer has begun"
	default:
		return "the prefix was written again", "log a timestamp with each request, to tell an expired entry from a changed prefix"
	}
}

func (c *Check) addMisses(r *audit.Result) {
	t := table.Table{Title: "Misses", Header: []string{"model", "likely cause", "requests", "extra cost"}}
	for _, m := range r.Misses {
		what, fix := explainMiss(m.Cause)
		t.Add(table.Text(m.Model), table.Text(what), table.Int(m.Requests), billCell(m.ExtraUSD, r.USD))
		if !m.Serious {
			continue
		}
		cause := fmt.Sprintf("%s on %s to %s", what, format.Plural(m.Requests, "request"), m.Model)
		if m.ExtraUSD > 0 {
			cause += ", at " + format.USD(m.ExtraUSD) + " more than hits"
		}
		if w := r.Workload; w != nil && w.Model == m.Model && m.Cause == audit.Expired && w.Cheapest().Strategy != w.Strategy {
			fix = "switch to " + w.Cheapest().Strategy
		}
		c.add(m.Cause.String(), true, cause, fix)
	}
	c.addTable(t)
}

func (c *Check) addLatency(rows []audit.Latency) {
	t := table.Table{Title: "Latency, in seconds", Header: []string{"until", "on", "requests", "p50", "p95"}}
	for _, l := range rows {
		t.Add(table.Text(l.Measure), table.Text(map[bool]string{true: "hits", false: "misses"}[l.Hit]), table.Int(l.Requests),
			table.Number(l.P50Seconds, format.Fixed(l.P50Seconds, 2)), table.Number(l.P95Seconds, format.Fixed(l.P95Seconds, 2)))
	}
	c.addTable(t)
}

func (c *Check) addForecast(w *audit.Workload) {
	t := table.Table{Title: "Billed and forecast", Header: []string{"figure", "queries that hit", "a query", "a month"}}
	add := func(name string, r audit.Rate) {
		t.Add(table.Text(name), table.Percent(r.HitShare), perQueryCell(&r.USDPerQuery), table.USD(r.USDPerMonth))
	}
	add("billed", w.Billed)
	c.Notes = append(c.Notes, fmt.Sprintf("The forecast and the replay are for %s under %s, over %s days of use.", w.Model, w.Strategy, format.Number(w.Days)))
	if w.Scenario["days_per_week"] == 7.0 && w.Days < 7 {
		c.Notes = append(c.Notes, "The log covers less than a week, so a month takes every day to be like these.")
	}
	if w.Forecast == nil {
		c.addTable(t)
		c.Notes = append(c.Notes, "There is no forecast: the model does not offer that strategy, or the scenario does not fit its window.")
		return
	}
	add("forecast", *w.Forecast)
	c.addTable(t)
	var assumed, wrong []string
	for _, key := range slices.Sorted(maps.Keys(w.Assumed)) {
		assumed = append(assumed, key)
		if !near(w.Assumed[key], w.Scenario[key]) {
			wrong = append(wrong, fmt.Sprintf("%s is %s, not %s", key, plain(w.Scenario[key]), plain(w.Assumed[key])))
		}
	}
	if len(assumed) == 0 {
		c.Notes = append(c.Notes, "The forecast takes its whole scenario from the log.")
	} else {
		c.Notes = append(c.Notes, "The forecast takes your "+strings.Join(assumed, ", ")+", and the rest from the log.")
	}
	if !w.Off {
		return
	}
	cause := fmt.Sprintf("a query cost %s against a forecast of %s", format.USD(w.Billed.USDPerQuery), format.USD(w.Forecast.USDPerQuery))
	switch {
	case len(wrong) > 0:
		c.add("off-forecast", true, cause, "in the log, "+strings.Join(wrong, "; "))
	case len(assumed) > 0:
		c.add("off-forecast", true, cause, "audit a longer log, or replay its own times with traffic_log")
	default: // the user forecast nothing
		c.Notes = append(c.Notes, "That scenario describes the log poorly, so trust the replay: "+cause+".")
	}
}

func (c *Check) addPolicies(w *audit.Workload) {
	t := table.Table{Title: "The same requests under each cache policy", Header: []string{"policy", "queries that hit", "the log", "a month", "note"}}
	cheapest := w.Cheapest()
	for _, p := range w.Policies {
		var marks []string
		if p.Strategy == w.Strategy {
			marks = append(marks, "in use")
		}
		if p == cheapest {
			marks = append(marks, "cheapest")
		}
		t.Add(table.Text(p.Strategy), table.Percent(p.HitShare), billCell(p.USD, w.Policies[0].USD), table.USD(p.USDPerMonth), table.Text(strings.Join(marks, ", ")))
	}
	c.addTable(t)
	if w.Strategy == calc.Uncached {
		c.Notes = append(c.Notes, "The cached policies assume that all but the question is the same in every request.")
	}
}

// near reports whether two values of a scenario are equal, or numbers within 5%.
func near(a, b any) bool {
	x, isNumber := a.(float64)
	y, _ := b.(float64)
	return a == b || isNumber && math.Abs(x-y) < 0.05*x
}

func plain(value any) string {
	if n, ok := value.(float64); ok {
		return format.Plain(n)
	}
	return fmt.Sprint(value)
}

func scenarioYAML(values map[string]any) string {
	var yaml strings.Builder
	for _, field := range calc.Fields() {
		switch value, measured := values[field.Key]; {
		case !measured:
		case field.Key == "corpus_tokens":
			fmt.Fprintf(&yaml, "# %s: %s  # for ctxcost calc; build measures it\n", field.Key, plain(value))
		default:
			fmt.Fprintf(&yaml, "%s: %s\n", field.Key, plain(value))
		}
	}
	return yaml.String()
}
