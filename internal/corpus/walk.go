package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/unicode/norm"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/textfile"
)

// Extensions are those of the files that count as documents, in any letter case.
var Extensions = []string{".md", ".mdx", ".markdown", ".txt"}

// IsDocument reports whether a file's name makes it a document.
func IsDocument(name string) bool {
	return slices.Contains(Extensions, strings.ToLower(path.Ext(name)))
}

// PathOf is the reported path of a file in the source's FS, which must lie below Dir.
func (s Source) PathOf(file string) string {
	if s.Dir != "." {
		file = strings.TrimPrefix(file, s.Dir+"/")
	}
	return norm.NFC.String(path.Join(s.Name, file))
}

// A walker lists the documents of one source, unread, into a corpus.
type walker struct {
	Source
	index   int
	options Options
	ignore  *gitignore.Matcher
	found   *Corpus
}

func (c *Corpus) walk(ctx context.Context, index int, options Options) error {
	w := walker{Source: c.Sources[index], index: index, options: options, ignore: gitignore.New(""), found: c}
	if w.Dir != "." {
		w.loadRulesAbove()
	}
	return w.folder(ctx, w.Dir)
}

// loadRulesAbove reads the ignore files between the repository's root and the docs folder.
func (w *walker) loadRulesAbove() {
	dir := "."
	for name := range strings.SplitSeq(w.Dir, "/") {
		w.loadRules(dir)
		dir = path.Join(dir, name)
	}
	if w.ignore.MatchPath(w.Dir, true) {
		w.ignore = gitignore.New("") // the user asked for this folder by name, as for generated docs
	}
}

func (w *walker) loadRules(dir string) {
	files := []string{path.Join(dir, ".gitignore")}
	if dir == "." {
		dir, files = "", []string{".git/info/exclude", ".gitignore"}
	}
	for _, file := range files {
		if rules, err := fs.ReadFile(w.FS, file); err == nil { // git too goes on without rules it cannot read
			w.ignore.AddPatternsWithSource(textfile.Decode(nil, rules), dir, file)
		}
	}
}

func (w *walker) folder(ctx context.Context, dir string) error {
	entries, err := fs.ReadDir(w.FS, dir)
	if err != nil {
		return w.unlistable(dir, err)
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if dir != w.Dir && holds(ManifestName) {
		w.skip(Skip{Reason: OwnOutput}, dir+"/")
		return nil
	}
	if dir == "." || holds(".gitignore") {
		w.loadRules(dir)
	}
	for _, entry := range entries {
		if err := w.entry(ctx, path.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// unlistable is the error for a folder that cannot be read, unless the user has left that folder out.
func (w *walker) unlistable(dir string, err error) error {
	if glob, ok := w.options.Exclude.Match(w.PathOf(dir)); ok {
		w.skip(Skip{Reason: Excluded, Detail: "by " + glob}, dir+"/")
		return nil
	}
	return unreadable(w.PathOf(dir), err)
}

func (w *walker) entry(ctx context.Context, file string, entry fs.DirEntry) error {
	switch name := entry.Name(); {
	case entry.IsDir() && (name == ".git" || name == "node_modules"):
		w.skip(Skip{Reason: Tooling}, file+"/")
	case entry.IsDir():
		if skip, ok := w.ignored(file, true); ok {
			w.skipFolder(skip, file)
			return nil
		}
		return w.folder(ctx, file)
	case entry.Type()&fs.ModeSymlink != 0:
		w.link(file)
	case IsDocument(name):
		return w.document(file, entry)
	}
	return nil
}

func (w *walker) document(file string, entry fs.DirEntry) error {
	if skip, ok := w.leftOut(file); ok {
		w.skip(skip, file)
		return nil
	}
	switch {
	case !entry.Type().IsRegular():
		w.skip(Skip{Reason: Special}, file)
	case len(w.found.Documents) == MaxFiles:
		return diag.Problem{Cause: fmt.Sprintf("more than %d documents", MaxFiles), Fix: "name a smaller folder, or exclude some"}
	default:
		w.found.Documents = append(w.found.Documents, Document{Path: w.PathOf(file), Source: w.index, File: file})
	}
	return nil
}

// link notes a symbolic link. Following one could count a file twice, loop, or leave the docs.
func (w *walker) link(file string) {
	target, err := fs.Stat(w.FS, file)
	if !IsDocument(file) && (err != nil || !target.IsDir()) {
		return
	}
	w.skip(Skip{Reason: Link}, file)
	if _, leftOut := w.leftOut(file); errors.Is(err, fs.ErrNotExist) && !leftOut {
		w.found.Warnings = append(w.found.Warnings, diag.Problem{
			File: w.PathOf(file), Cause: "links to a file that is not there", Fix: "mend or remove the link"})
	}
}

func (w *walker) leftOut(file string) (Skip, bool) {
	if skip, ok := w.ignored(file, false); ok {
		return skip, true
	}
	return w.options.LeavesOut(w.PathOf(file))
}

// LeavesOut reports whether the options skip a document by its path alone.
func (o Options) LeavesOut(path string) (Skip, bool) {
	if glob, ok := o.Exclude.Match(path); ok {
		return Skip{Reason: Excluded, Detail: "by " + glob}, true
	}
	if _, ok := o.Include.Match(path); !ok && len(o.Include) > 0 {
		return Skip{Reason: Excluded, Detail: "as no include glob matches"}, true
	}
	return Skip{Reason: Draft}, !o.Drafts && strings.Contains("/"+path, "/_drafts/")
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

func (w *walker) skip(skip Skip, file string) {
	skip.Path = w.PathOf(file)
	if strings.HasSuffix(file, "/") {
		skip.Path += "/"
	}
	w.found.Skipped = append(w.found.Skipped, skip)
}

func unreadable(path string, err error) error {
	if !utf8.ValidString(path) {
		return diag.Problem{File: path, Cause: "its name is not UTF-8", Fix: "rename it"}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return diag.Problem{File: path, Cause: "cannot be read: " + err.Error(), Fix: "make it readable, or leave it out with --exclude"}
}
