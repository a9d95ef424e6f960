package site

import (
	"context"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor's or git's burst of writes become one change.
const settleTime = 100 * time.Millisecond

// A Watcher reports changes to a site's inputs. The caller closes it.
type Watcher struct{ *fsnotify.Watcher }

// NewWatcher returns a Watcher that watches nothing yet.
func NewWatcher() (Watcher, error) {
	inner, err := fsnotify.NewWatcher()
	return Watcher{inner}, err
}

// AddTree watches a folder and those now below it, tooling folders aside.
func (w Watcher) AddTree(dir string) error {
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // the build reports what cannot be read
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return w.Add(name)
	})
}

// Wait returns once a file that matters has changed and all is quiet again, or ctx has ended.
func (w Watcher) Wait(ctx context.Context, matters func(name string) bool) error {
	var quiet <-chan time.Time
	for {
		select {
		case event := <-w.Events:
			if event.Op != fsnotify.Chmod && matters(event.Name) {
				quiet = time.After(settleTime)
			}
		case <-w.Errors: // events were lost, so anything may have changed
			quiet = time.After(settleTime)
		case <-quiet:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
