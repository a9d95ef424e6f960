package analyze

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/git"
	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/partition"
	"github.com/ctxcost/ctxcost/internal/report"
)

// Diff compares a survey of the work tree with the merge base of HEAD and a revision.
func (p *Project) Diff(ctx context.Context, s *Survey, revision string) (*report.Diff, error) {
	h := p.readPast(ctx, s)
	if h.archive == nil {
		return nil, diag.Problem{Cause: "there is no commit to compare with, as the docs are in no checkout that has one",
			Fix: "run diff in a git checkout, or give it two report.json files"}
	}
	defer h.stop()
	bases, sources, err := h.mergeBases(ctx, s, revision)
	if err == nil {
		err = h.reuse(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	old, err := h.scan(ctx, sources)
	if err != nil {
		return nil, err
	}
	set, err := partition.Cut(old.Documents, p.Rules)
	if err != nil {
		return nil, err
	}
	before, err := p.side(ctx, &Survey{old, set}, nil)
	if err != nil {
		return nil, err
	}
	after, err := p.side(ctx, s, h.rates)
	if err != nil {
		return nil, err
	}
	if err := p.addBudgets(s, after); err != nil {
		return nil, err
	}
	before.Commit, after.History.Unknown = &report.Commit{ID: bases[0].ID, Time: bases[0].Time}, h.unknown
	return report.Compare(before, after, h.renames(ctx, bases, sources, s.Sources))
}

// mergeBases presents each folder as it was at the merge base.
func (a *archive) mergeBases(ctx context.Context, s *Survey, revision string) (bases []git.Commit, sources []corpus.Source, err error) {
	for i, folder := range a.folders {
		first := slices.IndexFunc(s.Documents, func(doc corpus.Document) bool { return doc.Source == i })
		if first >= 0 && folder.Repo.Ignores(ctx, s.Documents[first].File) {
			return nil, nil, diag.Problem{File: s.Documents[first].File, Cause: "git ignores it, so no commit has it to compare with",
				Fix: "for generated docs, build both sides and give diff the two report.json files"}
		}
		base, err := folder.Repo.Commit(ctx, revision)
		if err == nil {
			base, err = folder.Repo.MergeBase(ctx, base, a.heads[i])
		}
		switch {
		case err != nil && folder.Repo.Shallow:
			return nil, nil, diag.Problem{Cause: err.Error() + ", and it is shallow", Fix: history.Unshallow}
		case err != nil:
			return nil, nil, diag.Problem{Cause: err.Error(), Fix: "name a branch or commit that it has, such as origin/main"}
		}
		tree, dir, err := folder.At(ctx, base)
		if err != nil {
			return nil, nil, err
		}
		bases, sources = append(bases, base), append(sources, a.source(i, tree, dir))
	}
	return bases, sources, nil
}

// side prices one side of a diff. A digest of paths and hashes changes
// just when the prefix's would, and needs no second read of every file.
func (p *Project) side(ctx context.Context, s *Survey, rates map[string]EditRate) (*report.Report, error) {
	r, err := p.Price(ctx, s, rates, calc.Case.Price)
	if err != nil {
		return nil, err
	}
	for i, part := range s.Partitions {
		digest := sha256.New()
		for _, doc := range part.Docs {
			digest.Write([]byte(s.Documents[doc].Path))
			digest.Write(s.Documents[doc].Hash[:])
		}
		r.Partitions[i].SHA256 = hex.EncodeToString(digest.Sum(nil))
	}
	return r, nil
}

// renames asks git which documents were moved and also edited. If it cannot say, they show as removed and added.
func (a *archive) renames(ctx context.Context, bases []git.Commit, then, now []corpus.Source) map[string]string {
	renames := map[string]string{}
	for i, folder := range a.folders {
		moved, _ := folder.Repo.Renames(ctx, bases[i], folder.Dir)
		for to, from := range moved {
			renames[now[i].PathOf(to)] = then[i].PathOf(from)
		}
	}
	return renames
}
