package site

import (
	"cmp"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	guides "github.com/ctxcost/ctxcost/content"
	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/templates"
)

// guideNames are the built-in pages, in reading order.
var guideNames = []string{"method", "decide", "migrate", "pitfalls", "retrieval", "evidence"}

// addDocuments renders the guide, the team's pages and the intro. Any of them may link to another as NAME.md.
func addDocuments(site *templates.Site) error {
	guidePaths, paths := map[string]string{}, map[string]string{}
	for _, name := range guideNames {
		guidePaths[name], paths[name] = "guide/"+name+".html", "guide/"+name+".html"
	}
	for _, page := range site.Report.Pages {
		if strings.HasPrefix(paths[page.Name], "pages/") {
			return diag.Problem{Cause: "two of the site's own pages are named " + page.Name, Fix: "rename one"}
		}
		paths[page.Name] = "pages/" + templates.Slug(page.Name) + ".html"
	}
	for _, name := range guideNames {
		source, err := fs.ReadFile(guides.Pages, name+".md")
		if err != nil {
			return err
		}
		site.Guides = append(site.Guides, document(name, source, guidePaths))
	}
	for _, page := range site.Report.Pages {
		site.Team = append(site.Team, document(page.Name, page.Markdown, paths))
	}
	site.Intro = parseMarkdown([]byte(site.Report.Intro), "", paths).html()
	return nil
}

// document takes its title from the first heading or, if it does not start with one, from its name.
func document(name string, source []byte, paths map[string]string) templates.Document {
	m, title := parseMarkdown(source, "../", paths), ""
	if heading, ok := m.root.FirstChild().(*ast.Heading); ok {
		title = m.plainText(heading)
		m.root.RemoveChild(m.root, heading)
	}
	return templates.Document{Path: paths[name], Title: cmp.Or(title, name), HTML: m.html()}
}

// markdown is a parsed page. Rendering leaves out its raw HTML and any URL that could run a script.
type markdown struct {
	goldmark.Markdown
	source []byte
	root   ast.Node
}

func parseMarkdown(source []byte, toRoot string, paths map[string]string) markdown {
	// The security policy allows no style attribute, which is how cells are aligned by default.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	m := markdown{source: source, Markdown: goldmark.New(
		goldmark.WithExtensions(tables, extension.Strikethrough), goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	)}
	m.root = m.Parser().Parse(text.NewReader(source))
	for _, node := range descendants(m.root) {
		switch node := node.(type) {
		case *ast.Link:
			node.Destination = pageLink(node.Destination, toRoot, paths)
		case *ast.Image: // the site loads nothing from elsewhere, so an image becomes a link
			link := ast.NewLink()
			link.Destination = node.Destination
			link.AppendChild(link, ast.NewString([]byte(cmp.Or(m.plainText(node), "image"))))
			node.Parent().ReplaceChild(node.Parent(), node, link)
		}
	}
	return m
}

// pageLink points a link to NAME.md at that page of the site.
func pageLink(destination []byte, toRoot string, paths map[string]string) []byte {
	link, err := url.Parse(string(destination))
	if err != nil || link.Scheme != "" || link.Host != "" {
		return destination
	}
	name, isMarkdown := strings.CutSuffix(path.Base(link.Path), ".md")
	if !isMarkdown || paths[name] == "" {
		return destination
	}
	link.Path = toRoot + paths[name]
	return []byte(link.String())
}

func descendants(node ast.Node) []ast.Node {
	var nodes []ast.Node
	_ = ast.Walk(node, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

func (m markdown) plainText(node ast.Node) string {
	var plain []byte
	for _, n := range descendants(node) {
		if t, ok := n.(*ast.Text); ok {
			plain = append(plain, t.Value(m.source)...)
		}
	}
	return string(util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(plain))))
}

func (m markdown) html() string {
	var html strings.Builder
	_ = m.Renderer().Render(&html, m.source, m.root) // a Builder takes every write
	// A wide table scrolls by itself. These tags can only be the renderer's, as text is escaped.
	return strings.NewReplacer("<table>", `<div class="scroll" role="group" aria-label="Table" tabindex="0"><table>`, "</table>", "</table></div>").Replace(html.String())
}
