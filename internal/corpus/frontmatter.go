package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/textfile"
)

// FrontMatter is what a document says of where it belongs.
type FrontMatter struct {
	Tags     []string // tags and categories: lower case, sorted, distinct
	Language string   // as written; it may name no human language
	Draft    bool
}

// A Page is a text as it is shown to people.
type Page struct {
	Title string
	Draft bool
	Body  []byte // without the front matter
}

// ReadPage parts what a text says of itself from its body. Front matter past a limit says nothing.
func ReadPage(text []byte) Page {
	h := findHeader(text, nil)
	values, _, _ := h.read(text, "")
	return Page{Title: scalar(values["title"]), Draft: values.isDraft(), Body: text[h.end:]}
}

// parseFrontMatter reads the top of a document's text. Only a limit is an error; what is merely invalid is a warning.
func parseFrontMatter(doc *Document, text []byte, memo *yamlMemo) (FrontMatter, []diag.Problem, error) {
	values, warnings, err := findHeader(text, memo).read(text, doc.Path)
	front := values.frontMatter(strings.Contains("/"+doc.File, "/_posts/"))
	if len(front.Tags) > maxTagsPerFile {
		return FrontMatter{}, nil, overLimit(doc.Path, fmt.Sprintf("has more than %d tags", maxTagsPerFile))
	}
	return front, warnings, err
}

func overLimit(path, cause string) error {
	return diag.Problem{File: path, Line: 1, Cause: cause, Fix: "shorten it, or leave the file out with --exclude"}
}

// read parses the header of a text, if it has one.
func (h header) read(text []byte, path string) (values fields, warnings []diag.Problem, err error) {
	if h.parse == nil {
		return nil, nil, nil
	}
	if len(h.text) > maxFrontMatterBytes {
		return nil, nil, overLimit(path, fmt.Sprintf("front matter is over the limit of %d MiB", maxFrontMatterBytes>>20))
	}
	switch values, err = h.parse(h.text); {
	case err != nil:
		problem := describe(err, h.text)
		problem.File, problem.Line = path, problem.Line+textfile.LineAt(text, h.start)-1
		return h.salvage(), []diag.Problem{problem}, nil
	case values == nil: // YAML takes "draft:true" for prose
		return h.draftMarks(), nil, nil
	case h.end == 0 && len(values) > 0:
		return values, []diag.Problem{{File: path, Line: 1, Cause: "front matter is never closed", Fix: "repeat its first line below it"}}, nil
	}
	return values, nil, nil
}

// fields are a header's values by lower-case key, as strings, bools, numbers, lists and maps.
type fields map[string]any

var (
	tagKeys      = []string{"tags", "tag", "categories", "category"}
	languageKeys = []string{"lang", "language", "locale"}
	draftKeys    = []string{"draft", "isdraft", "published", "publish", "status"}
	scanKeys     = slices.Concat(tagKeys, languageKeys, draftKeys, []string{"taxonomies"})
)

func (f fields) isDraft() bool {
	says := func(key string, words ...string) bool {
		return f[key] != nil && slices.Contains(words, bareWord(scalar(f[key])))
	}
	yes, no := []string{"true", "yes", "y", "on", "1"}, []string{"false", "no", "n", "off", "0"}
	return says("draft", yes...) || says("isdraft", yes...) || says("status", "draft") ||
		says("published", no...) || says("publish", no...)
}

// bareWord is text in lower case, without the spaces, quotes and commas around it.
func bareWord(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}

func (f fields) frontMatter(isJekyllPost bool) FrontMatter {
	if len(f) == 0 {
		return FrontMatter{}
	}
	front := FrontMatter{Draft: f.isDraft()}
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
	switch value := value.(type) {
	case nil, []any, map[string]any:
		return ""
	case string:
		return strings.TrimSpace(value)
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
