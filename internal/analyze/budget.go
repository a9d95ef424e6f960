package analyze

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ctxcost/ctxcost/internal/report"
)

// addBudgets checks each rule of the config. A budget for no partition is an error, or a typing slip would always pass.
func (p *Project) addBudgets(s *Survey, r *report.Report) error {
	for _, id := range slices.Sorted(maps.Keys(p.Budgets)) {
		i, err := s.Index(id)
		if err != nil {
			return fmt.Errorf("budgets: %w", err)
		}
		check := func(rule report.BudgetRule, limit float64) {
			r.Budgets = append(r.Budgets, report.Budget{Partition: id, Rule: rule, Limit: limit}.Check(&r.Partitions[i]))
		}
		budget := p.Budgets[id]
		if budget.MustFit {
			check(report.MustFit, 0)
		}
		if budget.MaxTokens != nil {
			check(report.MaxTokens, float64(*budget.MaxTokens))
		}
		if budget.MaxUSDPerMonth != nil {
			check(report.MaxUSD, *budget.MaxUSDPerMonth)
		}
	}
	return nil
}
