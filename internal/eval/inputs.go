package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/format"
)

// MaxQuestions bounds a set of questions.
const MaxQuestions = 20_000

type question struct {
	label, text string
	line        int
	quotes      []quote // all are needed
	stale       bool    // a quote is gone, so retrieval cannot be scored
	hits        []hit   // best first
	hitsOutside []hit   // the same, from an index without the core
	grades      [2]float64
	graded      [2]bool
}

type quote struct {
	folded string
	places []span // any will do
}

// A hit is a passage that a retriever returned.
type hit struct {
	span
	tokens int
	rank   float64
}

// key is the same for an id or a question however it was retyped.
func key(text string) string {
	return strings.ToLower(norm.NFKC.String(strings.Join(strings.Fields(text), " ")))
}

// readQuestions takes rows with the same id, or the same words, as parts of one answer.
func (e *evaluation) readQuestions() error {
	var latest *question
	err := e.Options.Questions.each("question, file and quote", func(r row) error {
		id, text, name, passage := r.get(idNames), r.get(questionNames), r.get(fileNames), r.get(quoteNames+" text answer")
		q := e.byKey[key(cmp.Or(id, text))]
		if id == "" && text == "" {
			q = latest // a sheet with merged cells
		}
		folded, _ := fold(passage)
		switch {
		case q == nil && text == "" || name == "" || folded == "":
			return diag.Problem{Cause: "the row lacks a question, a file or a quote", Fix: "give all three, under those names"}
		case q != nil && text != "" && key(text) != key(q.text):
			return diag.Problem{Cause: fmt.Sprintf("the id %.40q is that of another question, on line %d", id, q.line), Fix: "give each its own"}
		case q == nil && len(e.questions) == MaxQuestions:
			return diag.Problem{Cause: "there are more than " + format.Int(MaxQuestions) + " questions", Fix: "evaluate a sample"}
		case q == nil:
			q = &question{label: cmp.Or(id, fmt.Sprintf("%.60q", text)), text: text, line: r.line}
			e.questions = append(e.questions, q)
			e.byKey[key(text)], e.byKey[key(cmp.Or(id, text))] = q, q
		}
		latest = q
		return e.addQuote(q, name, passage, r.line)
	})
	if err == nil && len(e.questions) == 0 {
		return diag.Problem{File: e.Options.Questions.Name, Cause: "the file has no questions", Fix: "give each a question, a file and a quote"}
	}
	return err
}

func (e *evaluation) addQuote(q *question, name, passage string, line int) error {
	f := e.find(name)
	if f == nil {
		q.stale = true
		e.note(StaleQuote, q, line, fmt.Sprintf("%.100s is not among the documents", name))
		return nil
	}
	places, err := e.locate(f, passage)
	if len(places) == 0 {
		q.stale = true
		e.note(StaleQuote, q, line, "the quote is no longer in "+f.Path)
	}
	folded, _ := fold(passage)
	q.quotes = append(q.quotes, quote{folded, places})
	return err
}

func (e *evaluation) questionOf(r row) (*question, error) {
	id, text := r.get(idNames), r.get(questionNames)
	if q := cmp.Or(e.byKey[key(text)], e.byKey[key(id)]); q != nil {
		return q, nil
	}
	return nil, diag.Problem{Cause: fmt.Sprintf("no question has the id or the words %.60q", cmp.Or(id, text)), Fix: "use those of the file of questions"}
}

func (e *evaluation) readHits() error {
	err := e.Hits.each("id, file and text", func(r row) error {
		q, err := e.questionOf(r)
		if err != nil || r.get(fileNames+" "+textNames) == "" { // the retriever found nothing, unless the row says more
			return cmp.Or(err, r.unreadHit())
		}
		h, err := e.hitOf(q, r)
		h.rank, _ = strconv.ParseFloat(r.get("rank position"), 64) // without one, hits stay in order
		q.hits = append(q.hits, h)
		return err
	})
	for _, q := range e.questions {
		slices.SortStableFunc(q.hits, func(a, b hit) int { return cmp.Compare(a.rank, b.rank) })
		q.hitsOutside = slices.DeleteFunc(slices.Clone(q.hits), func(h hit) bool { return h.file != nil && h.file.core })
	}
	return err
}

// unreadHit refuses a row that seems to name a hit in some other way, which would pass for an empty one.
func (r row) unreadHit() error {
	for _, column := range slices.Sorted(maps.Keys(r.cells)) {
		names := func(word string) bool { return strings.Contains(column, word) }
		if r.cells[column] != "" && slices.ContainsFunc([]string{"doc", "chunk", "file", "path", "url", "score"}, names) {
			return diag.Problem{Cause: fmt.Sprintf("the hit has %.40q, but no file or text", column), Fix: "name them file and text"}
		}
	}
	return nil
}

// hitOf places a hit by its text, else by its lines, else takes it for the whole file.
func (e *evaluation) hitOf(q *question, r row) (hit, error) {
	name, text := r.get(fileNames), r.get(textNames)
	f := e.find(name)
	if f == nil && name != "" {
		e.note(StaleHit, q, r.line, fmt.Sprintf("a hit is from %.100s, which is not among the documents", name))
		return hit{tokens: e.count(text)}, nil
	}
	if text != "" {
		return e.hitOfText(q, f, text, r.line)
	}
	if err := e.load(f); err != nil {
		return hit{}, err
	}
	place := f.whole()
	if from := r.get("startline firstline"); from != "" {
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(r.get("endline lastline"))
		if place = f.lines(first, last); first < 1 || last < first {
			return hit{}, diag.Problem{Cause: "start_line and end_line are not a range of lines", Fix: "count from 1, and include the last"}
		}
	}
	return e.hitAt(place)
}

func (e *evaluation) hitOfText(q *question, f *file, text string, line int) (hit, error) {
	h := hit{span: span{file: f}, tokens: e.count(text)}
	candidates := []*file{f}
	if f == nil { // a hit that names no file matters only if it is from one with the answer
		candidates = q.files()
	}
	for _, candidate := range candidates {
		places, err := e.locate(candidate, text)
		if err != nil {
			return h, err
		}
		if len(places) > 0 {
			h.span = places[max(0, slices.IndexFunc(places, q.touches))]
			return h, nil
		}
	}
	// The index may have rewritten the chunk, or put a title or a summary before it.
	folded, _ := fold(text)
	for _, quote := range q.quotes {
		if len(quote.places) > 0 && (f == nil || f == quote.places[0].file) && strings.Contains(folded, quote.folded) {
			if place := quote.places[0]; h.end == 0 {
				h.span = place
			} else if place.file == h.file {
				h.start, h.end = min(h.start, place.start), max(h.end, place.end)
			}
		}
	}
	if f != nil && h.end == 0 {
		e.note(StaleHit, q, line, "a hit's text is not in "+f.Path)
	}
	return h, nil
}

func (e *evaluation) hitAt(place span) (hit, error) {
	tokens, counted := e.counted[place]
	if !counted {
		if err := e.load(place.file); err != nil {
			return hit{}, err
		}
		tokens = e.count(place.file.text[place.start:place.end])
		e.counted[place] = tokens
	}
	return hit{span: place, tokens: tokens}, nil
}

// The pipelines that grades compare, as indexes, and the names that each goes by.
const (
	retrieval = iota
	longContext

	retrievalNames   = "rag retrieval"
	longContextNames = "longcontext long cached"
)

// readGrades takes a column for each pipeline, or a row for each with "pipeline" and "correct".
func (e *evaluation) readGrades() error {
	return e.Grades.each("id, rag and long_context", func(r row) error {
		q, err := e.questionOf(r)
		if err != nil {
			return err
		}
		r.cells[format.ColumnKey(r.get("pipeline strategy"))] = r.get("correct grade score")
		grades := []string{retrieval: r.get(retrievalNames), longContext: r.get(longContextNames)}
		for pipeline, text := range grades {
			if text != "" && err == nil {
				q.grades[pipeline], err = parseGrade(text)
				q.graded[pipeline] = true
			}
		}
		return err
	})
}

func parseGrade(text string) (float64, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "pass", "correct", "right":
		return 1, nil
	case "false", "no", "n", "fail", "incorrect", "wrong":
		return 0, nil
	}
	grade, err := format.ParseNumber(text)
	if err != nil || grade < 0 || grade > 1 {
		return 0, diag.Problem{Cause: fmt.Sprintf("%.40q is not a grade", text), Fix: "write true, false, or a score from 0 to 1"}
	}
	return grade, nil
}
