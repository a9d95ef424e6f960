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
				return nil, diag.Problem{Cause: fmt.Sprintf("%s and %s overlap, so documents would count twice", dirs[j], dirs[i]),
					Fix: "name only the outer one"}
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
	root, _ := findCheckout(dir)
	return root
}

func findCheckout(dir string) (root string, found bool) {
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return root, true
		}
		if root == filepath.Dir(root) {
			return dir, false
		}
	}
}

// CheckNamed refuses a file that the config in dir may not have published or
// written. A config in a checkout can come from a pull request, so it is kept to that work tree.
func CheckNamed(dir, name string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	root, inCheckout := findCheckout(dir)
	if !inCheckout {
		return nil
	}
	if root, err = resolve(root); err != nil {
		return err
	}
	resolved, err := resolve(name)
	if err != nil {
		return err
	}
	inGit := strings.Contains(strings.ToLower(filepath.ToSlash(strings.TrimPrefix(resolved, root)))+"/", "/.git/")
	if inGit || !within(root, resolved) {
		return diag.Problem{Cause: resolved + " is outside the work tree that holds this config",
			Fix: "move it inside, or name it on the command line"}
	}
	return nil
}

// resolve makes a path absolute and follows its links. Its last parts need not exist yet.
func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && name != filepath.Dir(name) {
		if _, err := os.Readlink(name); err == nil {
			return "", diag.Problem{Cause: name + " is a link to nothing", Fix: "mend or remove the link"}
		}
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
	byCheckout := map[string]map[string]bool{} // a submodule has an index of its own
	return corpus.Source{Name: f.Name, FS: newWorkTree(f.Root), Dir: f.Dir(), Tracked: func(file string) bool {
		name := filepath.Join(f.Root, filepath.FromSlash(file))
		root, inCheckout := findCheckout(filepath.Dir(name))
		if inCheckout && byCheckout[root] == nil {
			byCheckout[root] = trackedNames(ctx, root)
		}
		return byCheckout[root][name]
	}}
}

// trackedNames holds the absolute names of the files that git tracks, and of the folders above them.
func trackedNames(ctx context.Context, root string) map[string]bool {
	tracked := map[string]bool{root: true}
	repo, err := git.Open(ctx, root)
	if err != nil {
		return tracked // without git, the ignore rules decide alone
	}
	files, _ := repo.Tracked(ctx)
	for _, file := range files {
		for name := filepath.Join(root, filepath.FromSlash(file)); !tracked[name]; name = filepath.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}

// CheckOutput refuses an output folder that is, or holds, any of the docs.
func (p *Project) CheckOutput(output string) error {
	if info, err := os.Stat(output); output == "" || err == nil && !info.IsDir() {
		return diag.Problem{Cause: fmt.Sprintf("the output, %q, is not a folder", output), Fix: "give -o a folder of its own"}
	}
	resolved, err := resolve(output)
	if err != nil {
		return fmt.Errorf("%s: %w", output, err)
	}
	_, err = os.Stat(filepath.Join(resolved, corpus.ManifestName))
	isSite := err == nil
	for _, folder := range p.Folders {
		if within(resolved, folder.Path) || within(folder.Path, resolved) && !isSite && holdsDocuments(resolved) {
			return diag.Problem{File: output, Cause: "the site would be written over the docs", Fix: "give -o a folder of its own"}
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
