package corpus

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A Section runs from one heading to the next, of any level.
type Section struct {
	Heading    string // as written; "" for what comes before the first
	Line       int    // from 1
	Start, End int    // byte offsets in the text
}

// Sections cuts a document's text at its headings. Together they cover all of it.
func Sections(source []byte) []Section {
	body := 0
	if h, ok := findHeader(source); ok {
		body = h.end // or its closing rule would underline a heading
	}
	// Headings are blocks, so the inline parsers, most of the cost, are left out.
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	sections := []Section{{Line: 1, End: len(source)}}
	for node := blocks.Parse(text.NewReader(source[body:])).FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindHeading || node.Lines().Len() == 0 {
			continue
		}
		title, last := node.Lines().At(0), &sections[len(sections)-1]
		last.End = bytes.LastIndexByte(source[:body+title.Start], '\n') + 1
		sections = append(sections, Section{
			Heading: string(bytes.TrimSpace(title.Value(source[body:]))),
			Line:    last.Line + bytes.Count(source[last.Start:last.End], []byte("\n")),
			Start:   last.End,
			End:     len(source),
		})
	}
	if sections[0].End == 0 {
		return sections[1:]
	}
	return sections
}
