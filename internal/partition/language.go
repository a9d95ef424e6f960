package partition

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctxcost/ctxcost/internal/corpus"
)

// A Place is a document's language, and its path without the folder or suffix
// that marks it. Translations of one page share that path.
type Place struct {
	Language string
	Path     string
}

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

// locate gives each document its place, and names the main language.
func locate(docs []corpus.Document, rules Rules) (places []Place, main string) {
	parse := parseCode
	if rules.Languages != nil {
		parse = func(name string) (string, bool) {
			code := normalCode(name)
			if slices.ContainsFunc(rules.Languages, func(listed string) bool { return normalCode(listed) == code }) {
				return code, true
			}
			return "", false
		}
	}
	readings := make([][]reading, len(docs))
	places = make([]Place, len(docs))
	for i := range docs {
		readings[i] = readingsOf(docs[i].Path, parse)
		places[i].Path = docs[i].Path
		places[i].Language, _ = parse(docs[i].Language)
	}
	isLanguage := weigh(places, readings)
	for i := range places {
		if at := slices.IndexFunc(readings[i], func(r reading) bool { return isLanguage[r.mark] }); at >= 0 {
			r := readings[i][at]
			// A page in de/ that says de-DE belongs with its neighbours that say nothing.
			if sameBase(places[i].Language, r.code) {
				places[i].Language = ""
			}
			places[i] = Place{Language: cmp.Or(places[i].Language, r.code), Path: r.rest}
		}
	}
	main = cmp.Or(normalCode(rules.MainLanguage), mainLanguage(docs, places))
	for i := range places {
		places[i].Language = cmp.Or(places[i].Language, main)
	}
	return places, main
}

func sameBase(a, b string) bool {
	a, _, _ = strings.Cut(a, "-")
	b, _, _ = strings.Cut(b, "-")
	return a == b
}

// readingsOf lists the marks in a path, folders from the top and then the suffix.
func readingsOf(file string, parse func(string) (string, bool)) []reading {
	var readings []reading
	dir, name := path.Split(file)
	start := 0
	for folder := range strings.SplitSeq(strings.TrimSuffix(dir, "/"), "/") {
		if code, plain := parse(folder); code != "" {
			readings = append(readings, reading{mark{file[:start], code}, plain, file[:start] + file[start+len(folder)+1:]})
		}
		start += len(folder) + 1
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	suffix := path.Ext(stem)
	if code, plain := parse(strings.TrimPrefix(suffix, ".")); code != "" {
		readings = append(readings, reading{mark{suffixParent, code}, plain, dir + strings.TrimSuffix(stem, suffix) + extension})
	}
	return readings
}

// weigh decides which marks are languages. An ambiguous name needs evidence
// from at least half its documents: they say so, or translate another page.
func weigh(declared []Place, readings [][]reading) map[mark]bool {
	isLanguage := map[mark]bool{}
	unmarked, plainlyMarked := map[string]bool{}, map[string]bool{}
	for i, place := range declared {
		unmarked[place.Path] = !isFrontPage(place.Path) // every folder has an index, whatever its language
		for _, r := range readings[i] {
			if r.plain || isTranslationsFolder(r.parent) {
				isLanguage[r.mark], plainlyMarked[r.rest] = true, true
			}
		}
	}
	votes := map[mark]int{}
	for i, place := range declared {
		for _, r := range readings[i] {
			if sameBase(place.Language, r.code) || unmarked[r.rest] || plainlyMarked[r.rest] {
				votes[r.mark]++
			} else if !isFrontPage(r.rest) {
				votes[r.mark]--
			}
		}
	}
	onlyLanguages := languageOnlyFolders(declared, readings, isLanguage)
	for _, rs := range readings {
		for _, r := range rs {
			balance, voted := votes[r.mark]
			isLanguage[r.mark] = isLanguage[r.mark] || voted && balance >= 0 || onlyLanguages[r.parent]
		}
	}
	return isLanguage
}

// languageOnlyFolders finds folders that hold a plain language folder and nothing but other
// codes. There the others are languages too, even if their file names are translated.
func languageOnlyFolders(places []Place, readings [][]reading, isLanguage map[mark]bool) map[string]bool {
	only := map[string]bool{}
	for m := range isLanguage {
		only[m.parent] = m.parent != suffixParent
	}
	for i, place := range places {
		for end := range len(place.Path) {
			if end > 0 && place.Path[end-1] != '/' {
				continue
			}
			parent := place.Path[:end]
			marked := slices.ContainsFunc(readings[i], func(r reading) bool { return r.parent == parent })
			if only[parent] && !marked && !isFrontPage(place.Path) {
				only[parent] = false
			}
		}
	}
	return only
}

func isFrontPage(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return slices.Contains([]string{"index", "_index", "readme", "overview"}, strings.ToLower(stem))
}

func isTranslationsFolder(dir string) bool {
	return slices.Contains([]string{"i18n", "l10n", "locale", "locales", "translations"}, path.Base(dir))
}

// mainLanguage is that of the unmarked files, else English, else the largest.
func mainLanguage(docs []corpus.Document, places []Place) string {
	sizes, unmarked := map[string]int{}, map[string]bool{}
	for i, place := range places {
		sizes[place.Language] += docs[i].Bytes + 1
		if place.Language == "" {
			unmarked[place.Path] = true
		}
	}
	languages := slices.Sorted(maps.Keys(sizes))
	slices.SortStableFunc(languages, func(a, b string) int { return sizes[b] - sizes[a] })
	at := slices.IndexFunc(languages, func(code string) bool { return sameBase(code, "en") })
	switch {
	case at < 0 && (len(unmarked) > 0 || len(languages) == 0):
		return "en"
	case at < 0:
		return languages[0]
	}
	// If most English pages translate an unmarked one, the unmarked ones are not English.
	balance := 0
	for _, place := range places {
		if place.Language == languages[at] {
			balance += map[bool]int{true: 1, false: -1}[unmarked[place.Path]]
		}
	}
	if balance > 0 {
		return undetermined
	}
	return languages[at]
}
