package site

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/ctxcost/ctxcost/internal/corpus"
)

// settleTime lets an editor's or git's burst of writes become one change.
const settleTime = 100 * time.Millisecond

// A Watcher reports changes to a site's inputs. It serves one goroutine, which closes it.
type Watcher struct {
	events *fsnotify.Watcher
	inputs map[string]bool // the absolute names of the files and folders that were added
}

// NewWatcher returns a Watcher that watches nothing yet.
func NewWatcher() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	return &Watcher{events: events, inputs: map[string]bool{}}, err
}

// Close ends the watching.
func (w *Watcher) Close() error { return w.events.Close() }

// AddFile watches a name through its folder, since editors and generators replace what they write.
// A name that cannot be watched is left for the build to report.
func (w *Watcher) AddFile(name string) {
	if name, err := filepath.Abs(name); err == nil && w.events.Add(filepath.Dir(name)) == nil {
		w.inputs[name] = true
	}
}

// AddTree watches a folder and those now below it, tooling folders aside. dir is absolute.
func (w *Watcher) AddTree(dir string) error {
	w.AddFile(dir)
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // the build reports what cannot be read
		case corpus.IsTooling(entry.Name()):
			return fs.SkipDir
		}
		w.inputs[name] = true
		if err := w.events.Add(name); !os.IsPermission(err) && !os.IsNotExist(err) {
			return err
		}
		return fs.SkipDir
	})
}

// Wait returns once an input has changed and all is quiet again, or ctx has ended.
func (w *Watcher) Wait(ctx context.Context) error {
	var quiet <-chan time.Time
	for {
		select {
		case event := <-w.events.Events:
			if event.Op != fsnotify.Chmod && w.isInput(event.Name) {
				quiet = time.After(settleTime)
			}
		case <-w.events.Errors: // events were lost, so anything may have changed
			quiet = time.After(settleTime)
		case <-quiet:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// isInput tells documents, settings and folders from editors' scratch files and the command's own log.
func (w *Watcher) isInput(name string) bool {
	if w.inputs[name] || slices.Contains([]string{".yaml", ".yml", ".gitignore"}, filepath.Ext(name)) {
		return true
	}
	info, err := os.Lstat(name)
	return w.inputs[filepath.Dir(name)] && (corpus.IsDocument(name) || err == nil && info.IsDir())
}
