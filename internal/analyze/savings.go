package analyze

import (
	"context"

	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/report"
)

func (p *Project) addSavings(context.Context, *Survey, []history.Edit, *report.Report) error {
	return nil
}
