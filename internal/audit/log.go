package audit

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ctxcost/ctxcost/internal/diag"
	"github.com/ctxcost/ctxcost/internal/format"
)

// mostWarnings bounds the bad lines that are named; the rest are counted.
const mostWarnings = 20

// A Log holds the calls of any number of files, each call once. The zero value is empty.
type Log struct {
	Warnings []diag.Problem

	calls      calls
	byID       map[uint64]uint32 // index into calls
	models     []string          // as logged
	modelIndex map[string]uint32
	copies     int
	badLines   int
}

// calls grow a page at a time: a slice of a million would be copied many times over.
type calls struct {
	pages []*[pageCalls]call
	count uint32
}

const pageCalls = 1024

func (c *calls) at(i uint32) *call { return &c.pages[i/pageCalls][i%pageCalls] }

func (c *calls) add(next call) {
	if c.count%pageCalls == 0 {
		c.pages = append(c.pages, new([pageCalls]call))
	}
	*c.at(c.count) = next
	c.count++
}

// A source is one file being read into a Log.
type source struct {
	*Log
	name  string
	times format.Times
	timed []uint32 // for each of times, its index in calls
}

// Read adds the calls in a file of UTF-8 JSON or CSV. A bad line becomes a warning, and the rest go on.
func (l *Log) Read(name string, r io.Reader) error {
	if l.byID == nil {
		l.byID, l.modelIndex = map[uint64]uint32{}, map[string]uint32{}
	}
	s := source{Log: l, name: name}
	records, err := format.NewRecords(r)
	if err == nil && records.IsJSON() {
		err = s.readJSON(records)
	} else if err == nil {
		err = s.readSheet(records)
	}
	if err == nil {
		err = s.settleTimes()
	}
	if err != nil {
		return format.Place(err, name, 0)
	}
	return nil
}

func (s *source) settleTimes() error {
	times, err := s.times.All()
	for i, at := range times {
		c := s.calls.at(s.timed[i])
		if s.times.DatesOnly() && c.kind == request { // no use for minutes-long lifetimes
			continue
		}
		c.nanos = at.UnixNano()
	}
	return err
}

// A batch is some JSON records on their way through a decoder.
type batch struct {
	text    []byte
	records []span
	entries []entry
	decoded chan struct{}
}

type span struct {
	start, end, line int
	err              error
}

// readJSON decodes batches on every core and merges them in the file's order.
func (s *source) readJSON(records *format.Records) error {
	workers := runtime.GOMAXPROCS(0)
	toDecode, inOrder, spare := make(chan *batch, workers), make(chan *batch, workers), make(chan *batch, 2*workers+4)
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			var d decoder
			for b := range toDecode {
				d.batch(b)
			}
		})
	}
	running.Go(func() {
		for b := range inOrder {
			<-b.decoded
			s.merge(b.entries)
			spare <- b
		}
	})
	err := cutBatches(records.JSON(), spare, func(b *batch) { toDecode <- b; inOrder <- b })
	close(toDecode)
	close(inOrder)
	running.Wait()
	return err
}

func cutBatches(values iter.Seq2[format.Value, error], spare <-chan *batch, send func(*batch)) error {
	const batchBytes, batchRecords = 256 << 10, 2048
	b := &batch{decoded: make(chan struct{}, 1)}
	for value, err := range values {
		if err != nil && !isBadLine(err) {
			return err
		} else if err != nil {
			value.Text = nil
		}
		b.records = append(b.records, span{len(b.text), len(b.text) + len(value.Text), value.Line, err})
		if b.text = append(b.text, value.Text...); len(b.text) < batchBytes && len(b.records) < batchRecords {
			continue
		}
		send(b)
		select {
		case b = <-spare:
			b.text, b.records = b.text[:0], b.records[:0]
		default:
			b = &batch{decoded: make(chan struct{}, 1)}
		}
	}
	send(b)
	return nil
}

func isBadLine(err error) bool {
	_, ok := errors.AsType[diag.Problem](err)
	return ok
}

func (d *decoder) batch(b *batch) {
	text := string(b.text)
	d.entries = b.entries[:0]
	for _, record := range b.records {
		if d.line = record.line; record.err != nil {
			d.reject(record.err)
		} else {
			d.json(text[record.start:record.end])
		}
	}
	b.entries = d.entries
	b.decoded <- struct{}{}
}

func (s *source) readSheet(records *format.Records) error {
	var d decoder
	var columns []*path
	headerWith := func(column func(*path) bool) *format.Sheet {
		return records.Sheet(func(sheet *format.Sheet) bool {
			columns = columns[:0]
			for _, name := range sheet.Header {
				columns = append(columns, d.root.step(name))
			}
			return len(columns) > 1 && slices.ContainsFunc(columns, column)
		})
	}
	sheet := headerWith((*path).isPromptSize)
	if sheet == nil { // a column of JSON, such as "usage"
		sheet = headerWith((*path).isWrapper)
	}
	if sheet == nil {
		if records.IsEmpty() {
			return nil
		}
		return diag.Problem{Cause: "this is neither JSON nor a table of usage", Fix: "a table needs a header with input_tokens or prompt_tokens"}
	}
	s.warnOfUnreadColumns(sheet.Header, columns)
	timeOf := sheet.TimeCell()
	for row, err := range sheet.Rows() {
		if d.line, d.entries = row.Line, d.entries[:0]; err == nil {
			d.row(row, columns, timeOf)
		} else if d.reject(err); !isBadLine(err) {
			return err
		}
		s.merge(d.entries)
	}
	return nil
}

func (s *source) warnOfUnreadColumns(header []string, columns []*path) {
	for i, name := range header {
		key := format.ColumnKey(name)
		counts := strings.Contains(key, "tokens") && !strings.Contains(key, "totaltokens") && !strings.Contains(key, "reasoning") && !strings.Contains(key, "details")
		if counts && (columns[i] == nil || columns[i].field == unknownField) {
			s.Warnings = append(s.Warnings, diag.Problem{
				File: s.name, Cause: fmt.Sprintf("the column %.60q was not read", name),
				Fix: "if it is billed, name it output_tokens, cache_read_input_tokens or cache_creation_input_tokens",
			})
		}
	}
}

func (s *source) merge(entries []entry) {
	for i := range entries {
		e := &entries[i]
		if e.err == nil {
			e.err = s.add(e)
		}
		if e.err != nil {
			if s.badLines++; s.badLines <= mostWarnings {
				s.Warnings = append(s.Warnings, format.Place(e.err, s.name, e.line))
			}
		}
	}
}

func (s *source) add(e *entry) error {
	if e.prompt()+e.output == 0 && !e.itemised { // an error, or a message made up by the client
		return nil
	}
	e.model = s.intern(e.modelName)
	if i, seen := s.byID[e.id]; seen {
		// A response is logged again as it streams, and again in each transcript that resumes it.
		s.copies++
		if first := s.calls.at(i); e.itemised && !first.itemised || e.itemised == first.itemised && e.output > first.output {
			first.usage, first.itemised, first.unsplit, first.searched = e.usage, e.itemised, e.unsplit, e.searched
		}
		return nil
	}
	if e.timeText != "" {
		if err := s.times.Add(e.timeText, e.line); err != nil {
			return err
		}
		s.timed = append(s.timed, s.calls.count)
	}
	if e.id != 0 {
		s.byID[e.id] = s.calls.count
	}
	s.calls.add(e.call)
	return nil
}

func (l *Log) intern(model string) uint32 {
	i, known := l.modelIndex[model]
	if !known {
		i = uint32(len(l.models))
		l.models = append(l.models, strings.Clone(model))
		l.modelIndex[l.models[i]] = i
	}
	return i
}
