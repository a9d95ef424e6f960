package analyze

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ctxcost/ctxcost/internal/corpus"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/git"
)

// A Folder is a docs folder on disk.
type Folder struct {
	Path string // absolute, with symbolic links resolved
	Root string // of its checkout; Path if there is none
	Name string // goes before its documents' paths; "" when it is the only folder
}

func openFolders(dirs []string) ([]Folder, error) {
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	var folders []Folder
	for i, dir := range dirs {
		folder, err := openFolder(dir)
		if err != nil {
			return nil, err
		}
		for j, other := range folders {
			if within(other.Path, folder.Path) || within(folder.Path, other.Path) {
				return nil, diag.Problem{Cause: fmt.Sprintf("%s and %s overlap, so documents would count twice", dirs[j], dirs[i]), Fix: "name only the outer one"}
			}
		}
		folders = append(folders, folder)
	}
	if len(folders) > 1 {
		nameFolders(folders)
	}
	return folders, nil
}

func openFolder(dir string) (Folder, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Folder{}, diag.Problem{File: dir, Cause: "no such folder", Fix: "name the folder that holds your docs"}
	case err != nil:
		return Folder{}, err
	case !info.IsDir():
		return Folder{}, diag.Problem{File: dir, Cause: "is a file", Fix: "name its folder, and pick files with --include"}
	}
	resolved, err := resolve(dir)
	return Folder{Path: resolved, Root: CheckoutRoot(resolved)}, err
}

// nameFolders gives each its own name or, as for a/docs and b/docs, as much of its path as tells them apart.
func nameFolders(folders []Folder) {
	for i := range folders {
		f := &folders[i]
		for dir := f.Path; ; dir = filepath.Dir(dir) {
			f.Name = path.Join(filepath.Base(dir), f.Name)
			shared := slices.ContainsFunc(folders, func(other Folder) bool {
				return other.Path != f.Path && strings.HasSuffix(filepath.ToSlash(other.Path), "/"+f.Name)
			})
			if !shared || filepath.Dir(filepath.Dir(dir)) == filepath.Dir(dir) {
				break
			}
		}
	}
}

// CheckoutRoot is the nearest folder at or above dir that holds .git, or else dir.
func CheckoutRoot(dir string) string {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

// resolve makes a path absolute and follows its links. Its last parts need not exist yet.
func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name) {
		resolved, err = resolve(filepath.Dir(name))
		resolved = filepath.Join(resolved, filepath.Base(name))
	}
	return resolved, err
}

func within(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// Dir is the folder as a slash path from its Root.
func (f Folder) Dir() string {
	dir, _ := filepath.Rel(f.Root, f.Path) // Root is Path or above it
	return filepath.ToSlash(dir)
}

// source presents the work tree to the scanner. git is asked only once an ignore rule matches.
func (f Folder) source(ctx context.Context) corpus.Source {
	tracked := sync.OnceValue(func() map[string]bool {
		repo, err := git.Open(ctx, f.Path)
		if err != nil {
			return nil // no checkout, so nothing is tracked
		}
		files, _ := repo.Tracked(ctx)
		tracked := map[string]bool{}
		for _, file := range files {
			for ; file != "." && !tracked[file]; file = path.Dir(file) {
				tracked[file] = true
			}
		}
		return tracked
	})
	return corpus.Source{Name: f.Name, FS: os.DirFS(f.Root), Dir: f.Dir(), Tracked: func(file string) bool { return tracked()[file] }}
}

// CheckOutput refuses an output folder that is, or holds, any of the docs.
func (p *Project) CheckOutput(output string) error {
	resolved, err := resolve(output)
	if err != nil {
		return err
	}
	refusal := diag.Problem{File: output, Cause: "the site would be written over the docs", Fix: "give -o a folder of its own"}
	_, err = os.Stat(filepath.Join(resolved, corpus.ManifestName))
	isSite := err == nil
	for _, folder := range p.Folders {
		if within(resolved, folder.Path) || within(folder.Path, resolved) && !isSite && holdsDocuments(resolved) {
			return refusal
		}
	}
	return nil
}

func holdsDocuments(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error { // what cannot be listed holds none
		if found = err == nil && !entry.IsDir() && corpus.IsDocument(name); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
