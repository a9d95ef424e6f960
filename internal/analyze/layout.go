package analyze

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/pack"
	"github.com/ctxcost/ctxcost/internal/report"
)

// fewestReplayed edits are needed to say anything of a layout.
const fewestReplayed = 4

func (p *Project) packFiles(s *Survey, docs []int) []pack.File {
	files := make([]pack.File, len(docs))
	for n, i := range docs {
		files[n] = pack.File{Path: s.Documents[i].Path, Tokens: s.Documents[i].Wrapped[p.Tokenizer].Tokens}
	}
	return files
}

func (p *Project) layoutLimits(model *calc.Model) pack.Limits {
	return pack.Limits{Breakpoints: pack.MaxBreakpoints - p.Layout.ReservedBreakpoints, MinTokens: model.MinCacheTokens}
}

// judgeLayout replays a saved layout on the edits since it was chosen, and
// until there are enough of those, runs a trial. It is nil if history is too short for that.
func judgeLayout(id string, saved pack.Saved, files []pack.File, edits []history.Edit, limits pack.Limits) *report.Layout {
	layout, isSaved := saved[id]
	unseen := slices.DeleteFunc(slices.Clone(edits), func(edit history.Edit) bool { return !edit.Time.After(layout.Through) })
	judged := &report.Layout{Partition: id, Saved: isSaved && len(unseen) >= fewestReplayed}
	var segments []pack.Segment
	if judged.Saved {
		segments = layout.Replay(files, unseen, limits)
	} else if segments, unseen = pack.Trial(files, edits, limits); len(unseen) < fewestReplayed {
		return nil
	}
	judged.Edits, judged.Since = len(unseen), unseen[0].Time.UTC()
	judged.SparedShare = calc.Stable(pack.SparedShare(segments, len(unseen)))
	for _, segment := range segments {
		judged.Segments = append(judged.Segments, report.LayoutSegment(segment))
	}
	return judged
}

func (p *Project) addLayout(s *Survey, b *baseline, edits []history.Edit, savings *report.Savings) error {
	model, err := b.today.Model()
	if err != nil || len(model.Write) == 0 {
		return err
	}
	saved, err := pack.Load(p.Layout.File)
	if err != nil {
		return err
	}
	savings.Layout = judgeLayout(s.Headline, saved, p.packFiles(s, b.docs), edits, p.layoutLimits(model))
	if _, _, cached := calc.LifetimeOf(b.blank.Strategy); savings.Layout == nil || !cached {
		return nil
	}
	saving, err := b.withLayout(savings.Layout)
	saving.Kind, saving.Title, saving.Advice = "layout", "Put the files that change last, behind breakpoints", savings.Layout.Summary()
	if _, isSaved := saved[s.Headline]; !isSaved {
		saving.Advice += " Save one with ctxcost layout."
	}
	saving.Advice += " Apply it with ctxcost pack --layout."
	if saving.PromptUSDPerMonth > 0 {
		savings.Ranked = append(savings.Ranked, saving)
	}
	return err
}

// withLayout prices each segment as its part of a prefix that sees only the edits which rewrite that segment.
func (b *baseline) withLayout(layout *report.Layout) (report.Saving, error) {
	saved := 0.0
	for _, segment := range layout.Segments {
		calmer := b.prompt
		calmer.Scenario.EditsPerDay *= float64(segment.Rewrites) / float64(layout.Edits)
		usd, err := b.savedOnPrompt(calmer)
		if err != nil {
			return report.Saving{}, err
		}
		saved += usd * float64(segment.Tokens) / float64(b.today.Corpus.Tokens)
	}
	after := b.blank.Before
	if usd := b.promptUSD - saved; !b.blank.IfItFitted && usd < after.USDPerMonth {
		after.Strategy, after.USDPerMonth = b.blank.Strategy, calc.Stable(usd)
	}
	return b.saving(after, saved), nil
}

// warnIfOutgrown notices a layout whose files have mostly gone or moved, so that it no longer shields much.
func (p *Project) warnIfOutgrown(layout pack.Layout, files []pack.File) {
	present := map[string]bool{}
	for _, file := range files {
		present[file.Path] = true
	}
	named := slices.Concat(layout.Stable...)
	total := len(named)
	if gone := len(slices.DeleteFunc(named, func(path string) bool { return present[path] })); 2*gone > total {
		p.warn(diag.Problem{File: p.Layout.File, Cause: fmt.Sprintf("%d of the %d files in the layout are not among the documents", gone, total),
			Fix: "name the same folders as when it was saved, or run ctxcost layout --replace"})
	}
}

// SaveLayout chooses a partition's layout from all its history and saves it.
// One that is saved already stays unless it is to be replaced.
func (p *Project) SaveLayout(ctx context.Context, id string, replace bool) (*report.SavedLayout, error) {
	saved, err := pack.Load(p.Layout.File)
	if err != nil {
		return nil, err
	}
	s, part, err := p.surveyPartition(ctx, id, false)
	if err != nil {
		return nil, err
	}
	model, err := p.Base.Model()
	if err != nil {
		return nil, err
	}
	known := p.readPast(ctx, s)
	files, edits, limits := p.packFiles(s, part.Docs), known.editsOf(part.ID), p.layoutLimits(model)
	result := &report.SavedLayout{Schema: report.Schema, File: p.Layout.File, Partition: part.ID}
	if _, isSaved := saved[part.ID]; replace || !isSaved {
		if len(edits) == 0 {
			why := cmp.Or(known.unknown, &diag.Problem{Cause: "there were none in the last year"})
			return nil, diag.Problem{Cause: fmt.Sprintf("a layout is chosen from the edits to %s in git, and %s", part.ID, why.Cause),
				Fix: "run this in a full clone once the docs have a history"}
		}
		saved[part.ID], result.Written = pack.Choose(files, edits, limits), true
		if err := saved.Save(p.Layout.File); err != nil {
			return nil, err
		}
	}
	p.warnIfOutgrown(saved[part.ID], files)
	result.Through = saved[part.ID].Through.Format(time.DateOnly)
	for _, segment := range saved[part.ID].Replay(files, edits, limits) {
		result.Segments = append(result.Segments, report.SegmentSize{Files: segment.Files, Tokens: segment.Tokens})
	}
	result.Replay = judgeLayout(part.ID, saved, files, edits, limits)
	return result, nil
}
