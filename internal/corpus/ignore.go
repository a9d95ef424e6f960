package corpus

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/ctxcost/ctxcost/internal/textfile"
)

// The files that hold ignore rules. The user's global one is left out, so that every machine counts the same.
const (
	sharedRules = ".gitignore"
	localRules  = ".git/info/exclude"
)

// loadRulesAbove reads the ignore files between the checkout's root and the docs folder.
func (w *walker) loadRulesAbove() {
	dir := "."
	w.loadRules(dir, localRules)
	for name := range strings.SplitSeq(w.Dir, "/") {
		w.loadRules(dir, sharedRules)
		dir = path.Join(dir, name)
	}
	if w.ignore.MatchPath(w.Dir, true) {
		w.ignore = gitignore.New("") // the user asked for this folder by name, as for generated docs
	}
}

// loadRules adds the rules for dir. Like git, it follows no link, and goes on without rules that it cannot read.
func (w *walker) loadRules(dir, name string) {
	file := path.Join(dir, name)
	if info, err := fs.Lstat(w.FS, file); err != nil || !info.Mode().IsRegular() {
		return
	}
	if dir == "." {
		dir = ""
	}
	if rules, err := fs.ReadFile(w.FS, file); err == nil {
		w.ignore.AddPatternsWithSource(textfile.Decode(nil, rules), dir, file)
	}
}

func (w *walker) ignored(file string, isDir bool) (Skip, bool) {
	query := file
	if isDir {
		query += "/"
	}
	rule := w.ignore.MatchDetail(query)
	if !rule.Ignored || w.Tracked != nil && w.Tracked(file) {
		return Skip{}, false
	}
	return Skip{Reason: Ignored, Detail: fmt.Sprintf("by %s:%d", rule.Source, rule.Line)}, true
}

// skipFolder names the documents in an ignored folder or, when it is as large as a build tree, only the folder.
func (w *walker) skipFolder(skip Skip, dir string) {
	const mostEntries = 500
	var files []string
	entries := 0
	err := fs.WalkDir(w.FS, dir, func(file string, entry fs.DirEntry, err error) error {
		if entries++; err != nil || entries > mostEntries {
			return fs.ErrInvalid
		}
		if entry.IsDir() {
			if _, err := fs.Stat(w.FS, path.Join(file, ManifestName)); err == nil {
				w.skip(Skip{Reason: OwnOutput}, file+"/")
				return fs.SkipDir
			}
		} else if IsDocument(file) {
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		files = []string{dir + "/"}
	}
	for _, file := range files {
		w.skip(skip, file)
	}
}
