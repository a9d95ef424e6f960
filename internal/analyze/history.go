package analyze

import (
	"context"

	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/report"
)

type past struct {
	edits []history.Edit
	rates map[string]EditRate
}

func (p *Project) readPast(context.Context, *Survey) *past { return &past{} }

func (p *Project) addHistory(context.Context, *Survey, *past, *report.Report) error { return nil }

func (p *Project) addBudgets(*Survey, *report.Report) error { return nil }
