package partition

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/internal/corpus"
)

// A mark is a folder or a file suffix whose name could be a language.
type mark struct {
	parent string // the folder that holds the marked folder; suffixParent for a suffix
	code   string
}

const suffixParent = "*"

// A reading is what a document's path would mean if one of its marks is a language.
type reading struct {
	mark
	plain bool   // the name alone settles it
	rest  string // the path without the mark
}

// readPaths lists the marks in each document's path, folders from the top and then the suffix.
func readPaths(docs []corpus.Document, parse codeParser) [][]reading {
	readings := make([][]reading, len(docs))
	lastDir, ofDir := "", []reading(nil)
	for i := range docs {
		dir, name := path.Split(docs[i].Path)
		if dir != lastDir {
			lastDir, ofDir = dir, readFolders(dir, parse)
		}
		for _, r := range ofDir {
			r.rest += name
			readings[i] = append(readings[i], r)
		}
		readings[i] = appendSuffix(readings[i], dir, name, parse)
	}
	return readings
}

// readFolders takes a path that is empty or ends in a slash.
func readFolders(dir string, parse codeParser) (readings []reading) {
	start := 0
	for folder := range strings.SplitSeq(strings.TrimSuffix(dir, "/"), "/") {
		above, below := dir[:start], strings.TrimPrefix(dir[start+len(folder):], "/")
		start += len(folder) + 1
		if suffix, ok := strings.CutPrefix(folder, "content."); ok { // Hugo's content.de
			folder, below = suffix, "content/"+below
		}
		if code, plain := parse(folder); code != "" {
			readings = append(readings, reading{mark{above, code}, plain, docusaurusOriginal.Replace(above + below)})
		}
	}
	return readings
}

func appendSuffix(readings []reading, dir, name string, parse codeParser) []reading {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	suffix := path.Ext(stem)
	if code, plain := parse(strings.TrimPrefix(suffix, ".")); code != "" {
		rest := dir + strings.TrimSuffix(stem, suffix) + extension
		readings = append(readings, reading{mark{suffixParent, code}, plain, rest})
	}
	return readings
}

// docusaurusOriginal leads from the folders of Docusaurus's translations to those of the originals.
var docusaurusOriginal = strings.NewReplacer(
	"i18n/docusaurus-plugin-content-docs/current/", "docs/",
	"i18n/docusaurus-plugin-content-docs/", "versioned_docs/",
	"i18n/docusaurus-plugin-content-blog/", "blog/",
	"i18n/docusaurus-plugin-content-pages/", "src/pages/")

// dropCountries removes the marks that stand beside a folder such as us/, and so
// name countries, as in a handbook's offices/de. A folder for English overrules that.
func dropCountries(docs []corpus.Document, readings [][]reading) {
	byCountry := map[string]bool{}
	lastDir := ""
	for i := range docs {
		dir, _ := path.Split(docs[i].Path)
		if dir == lastDir {
			continue
		}
		lastDir, dir = dir, "/"+strings.ToLower(dir)
		for _, country := range []string{"/us/", "/usa/", "/gb/"} {
			if at := strings.Index(dir, country); at >= 0 {
				byCountry[dir[1:at+1]] = true
			}
		}
	}
	if len(byCountry) == 0 {
		return
	}
	for _, r := range slices.Concat(readings...) {
		if sameBase(r.code, "en") {
			delete(byCountry, strings.ToLower(r.parent))
		}
	}
	for i := range readings {
		readings[i] = slices.DeleteFunc(readings[i], func(r reading) bool { return byCountry[strings.ToLower(r.parent)] })
	}
}
