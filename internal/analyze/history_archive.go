package analyze

import (
	"context"
	"sync"

	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/git"
	"github.com/ctxcost/ctxcost/internal/history"
	"github.com/ctxcost/ctxcost/internal/partition"
)

// An archive scans the project's folders as git stores them, and counts no blob twice.
type archive struct {
	project *Project
	options corpus.Options
	folders []history.Folder // one for each of the project's, as are heads
	heads   []git.Commit

	turn  sync.Mutex // guards known
	known map[version]*corpus.Document
}

// A version is a blob at a path, since the wrapper's count depends on the path.
type version struct{ path, blob string }

// openArchive finds each folder's checkout. Whoever reads from the archive stops it.
func (p *Project) openArchive(ctx context.Context) (*archive, error) {
	a := &archive{project: p, options: p.ScanOptions(), known: map[version]*corpus.Document{}}
	for _, folder := range p.Folders {
		repo, err := git.Open(ctx, folder.Path)
		if err != nil {
			return nil, err
		}
		head, err := repo.Commit(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		a.folders = append(a.folders, history.Folder{Repo: repo, Objects: repo.Objects(ctx), Dir: folder.Dir()})
		a.heads = append(a.heads, head)
	}
	return a, nil
}

func (a *archive) stop() {
	for _, folder := range a.folders {
		folder.Objects.Stop()
	}
}

// reuse takes over the counts of the work tree's unmodified documents.
func (a *archive) reuse(ctx context.Context, s *Survey) error {
	for source, folder := range a.folders {
		blobs, err := folder.Repo.Unmodified(ctx, folder.Dir)
		if err != nil {
			return err
		}
		for i := range s.Documents {
			if doc := &s.Documents[i]; doc.Source == source && blobs[doc.File] != "" {
				a.known[version{doc.Path, blobs[doc.File]}] = doc
			}
		}
	}
	return nil
}

// source presents a folder, which lies at dir in a tree. With no dir it did not exist yet, and is empty.
func (a *archive) source(folder int, tree *git.Tree, dir string) corpus.Source {
	if dir == "" {
		tree, dir = a.folders[folder].Objects.Files(nil), "."
	}
	return corpus.Source{Name: a.project.Folders[folder].Name, FS: tree, Dir: dir, Tracked: func(string) bool { return true }}
}

// survey scans sources that the archive made. Several may run at once: they take
// turns to count, so that no blob counts twice, and list and cut side by side.
func (a *archive) survey(ctx context.Context, sources []corpus.Source) (*Survey, error) {
	var unseen sync.Map // versions by path
	options, takeTurn := a.options, sync.OnceFunc(a.turn.Lock)
	options.Recall = func(source int, file string) (corpus.Document, bool) {
		takeTurn()
		key := version{sources[source].PathOf(file), sources[source].FS.(*git.Tree).ID(file)}
		if doc := a.known[key]; doc != nil {
			return *doc, true
		}
		unseen.Store(key.path, key)
		return corpus.Document{}, false
	}
	c, err := corpus.Scan(ctx, sources, options)
	takeTurn()
	if err != nil {
		a.turn.Unlock()
		return nil, err
	}
	for i := range c.Documents {
		if key, ok := unseen.Load(c.Documents[i].Path); ok {
			a.known[key.(version)] = new(c.Documents[i]) // a copy, so that the survey can be freed
		}
	}
	a.turn.Unlock()
	set, err := partition.Cut(c.Documents, a.project.Rules)
	return &Survey{c, set}, err
}
