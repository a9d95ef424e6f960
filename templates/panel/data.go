package panel

import (
	"maps"
	"math"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
)

// Data is what the calculator knows of a report. It reaches the engine as JSON.
type Data struct {
	Scenario     calc.Scenario
	Prices       calc.Prices
	Log          *calc.Log
	Methods      map[string]string // how each tokenizer was counted, in words
	Tokenizer    string            // of the scenario's model
	Headline     string
	LimitsChosen bool // the config sets one of the LimitKeys
	Partitions   []Partition
}

// A Partition is what was measured of some documents. The short names keep thousands of them small.
type Partition struct {
	ID         string            `json:"i"`
	Label      string            `json:"l"`
	Counts     map[string][3]int `json:"c"` // tokens, low and high, by tokenizer
	Sizes      calc.Histogram    `json:"s"` // this and the next two: on Data.Tokenizer
	EditTokens float64           `json:"t,omitempty"`
	CoreTokens float64           `json:"k,omitempty"` // 0 unless measured
	Images     int               `json:"p,omitempty"`
	Edits      *float64          `json:"e,omitempty"` // a day; nil when unknown
	Values     map[string]string `json:"v,omitempty"` // the partition's own, from the config
}

var priceKeys = []string{"input_price", "output_price", "read_price", "short_write_price", "long_write_price"}

// baseline is the report's question about a partition, on any model's own count; "" keeps the model.
func (d *Data) baseline(p *Partition, modelID string) (calc.Case, error) {
	c := calc.Case{Scenario: d.Scenario, Prices: d.Prices, Log: d.Log}
	for _, key := range slices.Sorted(maps.Keys(p.Values)) {
		if err := format.SetField(&c.Scenario, key, p.Values[key]); err != nil {
			return c, err
		}
	}
	if modelID != "" && modelID != c.Scenario.Model {
		c.Scenario.Model = modelID
		for _, key := range priceKeys {
			_ = format.SetField(&c.Scenario, key, "") // they were the other model's, and clearing cannot fail
		}
	}
	model, err := d.Prices.Model(c.Scenario.Model)
	if err != nil {
		return c, err
	}
	count, counted := p.Counts[model.Tokenizer]
	if !counted {
		return c, &calc.FieldError{Key: "model", Got: model.ID, Want: "a model whose tokenizer this report counted"}
	}
	scale := float64(count[0]) / float64(p.Counts[d.Tokenizer][0])
	c.Corpus = calc.Corpus{Tokens: count[0], TokensLow: count[1], TokensHigh: count[2], Sizes: p.Sizes.Scaled(scale), Images: p.Images, EditTokens: p.EditTokens * scale}
	if p.CoreTokens > 0 {
		c.Scenario.CoreTokens = math.Round(p.CoreTokens * scale)
	}
	if p.Edits != nil {
		c.Scenario.EditsPerDay = *p.Edits
	}
	return c, nil
}

func (d *Data) partition(id string) *Partition {
	if i := slices.IndexFunc(d.Partitions, func(p Partition) bool { return p.ID == id }); i >= 0 {
		return &d.Partitions[i]
	}
	return nil
}
