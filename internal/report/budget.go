package report

import (
	"fmt"

	"github.com/ctxcost/ctxcost/internal/format"
)

// A BudgetRule is one limit that the config may set on a partition, named by its key.
type BudgetRule string

// The rules.
const (
	MustFit   BudgetRule = "must_fit"
	MaxTokens BudgetRule = "max_tokens"
	MaxUSD    BudgetRule = "max_usd_per_month"
)

// A Budget is one rule, checked on one partition.
type Budget struct {
	Partition string     `json:"partition"`
	Rule      BudgetRule `json:"rule"`
	Limit     float64    `json:"limit,omitempty"` // tokens or dollars; MustFit has none
	Actual    *float64   `json:"actual"`          // dollars for MaxUSD, and nil if nothing has a price; otherwise tokens
	Broken    bool       `json:"broken"`
}

// String says how the partition stands: "all has 1,200 tokens, over its budget of 1,000".
func (b Budget) String() string {
	standing := map[bool]string{false: "within", true: "over"}[b.Broken]
	switch {
	case b.Actual == nil:
		return fmt.Sprintf("%s has no price to hold against its budget of %s a month, as no strategy fits", b.Partition, format.USD(b.Limit))
	case b.Rule == MaxUSD:
		return fmt.Sprintf("%s costs %s a month, %s its budget of %s", b.Partition, format.USDFixed(*b.Actual, 2), standing, format.USDFixed(b.Limit, 2))
	case b.Rule == MaxTokens:
		return fmt.Sprintf("%s has %s tokens, %s its budget of %s", b.Partition, format.Int(*b.Actual), standing, format.Int(b.Limit))
	}
	return fmt.Sprintf("%s must fit the window, and at %s tokens it %s", b.Partition, format.Int(*b.Actual), map[bool]string{false: "does", true: "does not"}[b.Broken])
}
