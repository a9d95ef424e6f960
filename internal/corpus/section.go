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
	body := findHeader(source, nil).end // or its closing rule would underline a heading
	sections := []Section{{Line: 1, End: len(source)}}
	for node := newBlockParser().Parse(text.NewReader(source[body:])).FirstChild(); node != nil; node = node.NextSibling() {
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

// newBlockParser leaves out the inline parsers, which are most of the cost and find no heading.
func newBlockParser() parser.Parser {
	parsers := parser.DefaultBlockParsers()
	for i := range parsers {
		parsers[i].Value = shallow{parsers[i].Value.(parser.BlockParser)}
	}
	return parser.NewParser(parser.WithBlockParsers(parsers...))
}

// A shallow parser opens no block deep within others, since goldmark takes time quadratic in the nesting.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	const deepest = 40
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > deepest && parent.Kind() != ast.KindList { // a list must get its item
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}
