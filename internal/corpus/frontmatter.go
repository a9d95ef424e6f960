package corpus

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ctxcost/ctxcost/internal/diag"
)

// FrontMatter is what a document says of itself.
type FrontMatter struct {
	Title    string
	Tags     []string // tags and categories: lower case, sorted, distinct
	Language string   // as written; it may name no human language
	Draft    bool
}

// A header is the front matter's text, and how to read it.
type header struct {
	text  []byte
	start int // offset of text in the document
	end   int // offset of the body
	parse func([]byte) (fields, error)
}

// findHeader looks only at the top of a text: rules further down are not front matter.
func findHeader(text []byte) (header, bool) {
	rest := bytes.TrimLeft(text, " \t\n")
	start := len(text) - len(rest)
	if inner, ok := bytes.CutPrefix(rest, []byte("{")); ok && bytes.HasPrefix(bytes.TrimLeft(inner, " \t\n"), []byte(`"`)) {
		end := start + jsonLength(rest)
		return header{text: text[start:end], start: start, end: end, parse: parseJSON}, true
	}
	first, rest, _ := bytes.Cut(rest, []byte("\n"))
	fence := string(bytes.TrimSpace(first[:min(len(first), 80)]))
	parse, ok := map[string]func([]byte) (fields, error){"---": parseYAML, "+++": parseTOML}[fence]
	if !ok {
		return header{}, false
	}
	start = len(text) - len(rest)
	end := start
	for line := range bytes.Lines(rest) {
		if closing := bytes.TrimRight(line, " \t\n"); string(closing) == fence || fence == "---" && string(closing) == "..." {
			return header{text: text[start:end], start: start, end: end + len(line), parse: parse}, true
		}
		end += len(line)
	}
	// Never closed: the first paragraph is read, so that a draft is still a draft.
	paragraph, _, _ := bytes.Cut(rest, []byte("\n\n"))
	return header{text: paragraph, start: start, parse: parse}, !bytes.HasPrefix(rest, []byte("\n"))
}

func parseFrontMatter(path string, text []byte) (FrontMatter, []diag.Problem, error) {
	h, ok := findHeader(text)
	if !ok {
		return FrontMatter{}, nil, nil
	}
	if len(h.text) > MaxFrontMatterBytes {
		return FrontMatter{}, nil, diag.Problem{File: path, Line: 1,
			Cause: fmt.Sprintf("front matter is over the limit of %d MiB", MaxFrontMatterBytes>>20), Fix: "shorten it, or leave the file out with --exclude"}
	}
	var warnings []diag.Problem
	values, err := h.parse(h.text)
	if err != nil {
		problem := describe(err, h.text)
		problem.File, problem.Line = path, problem.Line+lineAt(text, h.start)-1
		warnings, values = append(warnings, problem), h.salvage()
	} else if h.end == 0 && len(values) > 0 {
		warnings = append(warnings, diag.Problem{File: path, Line: 1, Cause: "front matter is never closed", Fix: "repeat its first line below it"})
	}
	front := values.frontMatter(strings.Contains("/"+path, "/_posts/"))
	if len(front.Tags) > MaxTagsPerFile {
		return FrontMatter{}, nil, diag.Problem{File: path, Line: 1,
			Cause: fmt.Sprintf("has more than %d tags", MaxTagsPerFile), Fix: "remove some, or leave the file out with --exclude"}
	}
	return front, warnings, nil
}

// salvage reads a broken header one key at a time, so that a stray colon in the title does not publish a draft.
func (h header) salvage() fields {
	const mostEntries = 1000
	var entries [][]byte
	for line := range bytes.Lines(h.text) {
		// JSON's "key": value lines are YAML too, once they stand alone.
		if trimmed := bytes.Trim(line, "{ \t,\n"); h.text[0] == '{' {
			entries = append(entries, trimmed)
		} else if len(entries) > 0 && strings.ContainsRune(" \t\n-]#", rune(line[0])) {
			entries[len(entries)-1] = append(entries[len(entries)-1], line...)
		} else {
			entries = append(entries, bytes.Clone(line))
		}
	}
	values := fields{}
	for _, entry := range entries[:min(len(entries), mostEntries)] {
		parsed, err := h.parse(entry)
		if err != nil {
			parsed, _ = parseYAML(entry) // what stays broken is already reported
		}
		maps.Copy(values, parsed)
	}
	return values
}

// fields are a header's values by lower-case key, as strings, bools, numbers, lists and maps.
type fields map[string]any

var (
	tagKeys      = []string{"tags", "tag", "categories", "category"}
	languageKeys = []string{"lang", "language", "locale"}
	usedKeys     = slices.Concat(tagKeys, languageKeys, []string{"title", "draft", "published", "taxonomies"})
)

func (f fields) frontMatter(isJekyllPost bool) FrontMatter {
	front := FrontMatter{
		Title: scalar(f["title"]),
		Draft: slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(scalar(f["draft"]))) ||
			slices.Contains([]string{"false", "no", "off"}, strings.ToLower(scalar(f["published"]))),
	}
	for _, key := range languageKeys {
		if front.Language == "" {
			front.Language = scalar(f[key])
		}
	}
	taxonomies, _ := f["taxonomies"].(map[string]any) // Zola's place for them
	for _, key := range tagKeys {
		spaceSeparates := isJekyllPost && strings.HasSuffix(key, "s") // Jekyll splits only the plural keys
		for _, name := range append(tagNames(f[key], spaceSeparates), tagNames(taxonomies[key], false)...) {
			if tag := NormalTag(name); tag != "" {
				front.Tags = append(front.Tags, tag)
			}
		}
	}
	slices.Sort(front.Tags)
	front.Tags = slices.Compact(front.Tags)
	return front
}

// NormalTag is the one spelling of all tags that differ only in case, spacing or Unicode form.
func NormalTag(name string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(name), " ")))
}

func tagNames(value any, spaceSeparates bool) []string {
	list, isList := value.([]any)
	if !isList {
		return strings.FieldsFunc(scalar(value), func(r rune) bool { return r == ',' || spaceSeparates && r == ' ' })
	}
	var names []string
	for _, item := range list {
		switch item := item.(type) {
		case map[string]any: // Docusaurus
			names = append(names, scalar(item["label"]))
		case []any: // Hexo's nested categories
			names = append(names, tagNames(item, false)...)
		default:
			names = append(names, scalar(item))
		}
	}
	return names
}

func scalar(value any) string {
	switch value.(type) {
	case nil, []any, map[string]any:
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
