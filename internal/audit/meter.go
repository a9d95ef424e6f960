package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/modelid"
)

// A meter prices the calls of one model.
type meter struct {
	*calc.Model
	terms       calc.Terms    // of a call that states none
	short, long calc.Lifetime // of the vendor's two kinds of write
	assumed     calc.Lifetime // of a write that the log does not split
}

var (
	errNoModel      = errors.New("the records name no model")
	errUnknownModel = errors.New("not in the catalogue")
)

// newMeter finds the prices of a model as a log names it.
func newMeter(logged string, o Options) (*meter, error) {
	scenario := o.Case.Scenario
	if logged == "" && !o.states("model") {
		return nil, errNoModel
	}
	logged = cmp.Or(logged, scenario.Model)
	m := &meter{short: calc.FiveMinutes, long: calc.OneHour}
	m.terms = calc.Terms{Region: cmp.Or(modelid.Region(logged), scenario.Region), DiscountPercent: scenario.DiscountPercent}
	var err error
	if m.Model, err = modelid.Find(o.Case, logged); err != nil {
		embedding, err := o.Case.Prices.Embedding(modelid.Bare(logged))
		if err != nil || embedding.ID == calc.None {
			return nil, errUnknownModel
		}
		m.Model = &calc.Model{ID: embedding.ID, Rates: calc.Rates{Input: embedding.Input}, Sources: embedding.Sources}
		m.terms = calc.Terms{}
	}
	if _, sold := m.Write[calc.ThirtyMinutes]; sold {
		m.short, m.long = calc.ThirtyMinutes, calc.TwelveHours
	}
	m.assumed = m.short
	if lifetime, _, ok := calc.LifetimeOf(scenario.CurrentStrategy); ok && slices.Contains(m.lifetimes(), lifetime) {
		m.assumed = lifetime
	}
	return m, nil
}

// lifetimes lists those that the model sells.
func (m *meter) lifetimes() []calc.Lifetime {
	return slices.DeleteFunc([]calc.Lifetime{m.short, m.long}, func(l calc.Lifetime) bool {
		_, sold := m.Write[l]
		return !sold
	})
}

// tokens puts a call's writes under their lifetimes.
func (m *meter) tokens(c *call) calc.Usage {
	u := calc.Usage{Input: float64(c.input), Read: float64(c.read), Output: float64(c.output)}
	switch {
	case m.ImplicitCache && len(m.Write) == 0: // such a write has no surcharge
		u.Input += float64(c.written())
	case c.unsplit:
		u.Written[m.assumed] = float64(c.shortWrite)
		u.Written[m.long] += float64(c.longWrite)
	default:
		u.Written[m.short], u.Written[m.long] = float64(c.shortWrite), float64(c.longWrite)
	}
	return u
}

// lifetime is that of the larger part of what a call wrote.
func (m *meter) lifetime(c *call) calc.Lifetime {
	if u := m.tokens(c); u.Written[m.long] > u.Written[m.short] {
		return m.long
	}
	return m.short
}

// charge prices some tokens under the terms of a call.
func (m *meter) charge(u calc.Usage, c *call) (calc.Charge, error) {
	terms := m.terms
	terms.Batch, terms.BaseTier = c.terms.batch, c.kind == periodTotal
	terms.Fast = c.terms.fast || c.terms.priority && m.Vendor != "anthropic" // Anthropic's is bought ahead, not at a premium
	terms.Region = m.region(c)
	return m.Charge(u, terms)
}

func (m *meter) region(c *call) string {
	switch {
	case c.terms.us:
		return "us"
	case c.terms.global:
		return "global"
	}
	return m.terms.Region
}

// Unpriced counts calls that the total leaves out.
type Unpriced struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
	Calls  int    `json:"calls"`
	Tokens int64  `json:"tokens"`
}

// unpricedCalls sums calls by their model as logged, and the reason.
type unpricedCalls map[[2]string]*Unpriced

func (u unpricedCalls) add(model string, reason error, c *call) {
	key := [2]string{model, reason.Error()}
	if u[key] == nil { // the name is published: an account's number or a misplaced prompt is cut from it
		u[key] = &Unpriced{Model: fmt.Sprintf("%.60s", modelid.Bare(model)), Reason: reason.Error()}
	}
	u[key].Calls++
	u[key].Tokens += c.prompt() + c.output
}

func (u unpricedCalls) sorted() (list []Unpriced) {
	for _, sum := range u {
		list = append(list, *sum)
	}
	slices.SortFunc(list, func(a, b Unpriced) int {
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Reason, b.Reason), a.Calls-b.Calls)
	})
	return list
}
