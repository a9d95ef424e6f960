package report

import (
	"fmt"
	"strings"

	"github.com/ctxcost/ctxcost/calc"
	"github.com/ctxcost/ctxcost/internal/format"
	"github.com/ctxcost/ctxcost/internal/table"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// Packed describes a prefix that was written.
type Packed struct {
	Partition string
	Files     int
	Dropped   int // duplicates left out
	tokens.Count
	Method string
	SHA256 string
	Calls  []Call // the first and the second; none if the model has no breakpoints
}

// A Call is the input that one request should be billed for.
type Call struct {
	calc.Usage
	USD float64
}

// Lines say what was packed and which usage to expect, in the API's own field names.
func (p *Packed) Lines() []string {
	size := format.Int(p.Tokens) + " tokens"
	if p.Low != p.High {
		size += fmt.Sprintf(" (%s to %s)", format.Int(p.Low), format.Int(p.High))
	}
	lines := []string{fmt.Sprintf("%s: %s, %s; %s", p.Partition, format.Plural(p.Files, "file"), size, p.Method), "sha256: " + p.SHA256}
	if p.Dropped > 0 {
		lines = append(lines, "dropped "+format.Plural(p.Dropped, "duplicate"))
	}
	for i, call := range p.Calls {
		written, split := 0.0, []string{}
		for lifetime, n := range call.Written {
			if written += n; n > 0 {
				split = append(split, fmt.Sprintf("%s for %s", format.Int(n), calc.Lifetime(lifetime)))
			}
		}
		creation := format.Int(written)
		if len(split) > 1 {
			creation += " (" + strings.Join(split, ", ") + ")"
		} else if written > 0 {
			creation = split[0]
		}
		lines = append(lines, fmt.Sprintf("%s call: cache_creation_input_tokens %s, cache_read_input_tokens %s, input_tokens about %s; %s before the answer",
			[]string{"first", "second"}[i], creation, format.Int(call.Read), format.Int(call.Input), format.USD(call.USD)))
	}
	return lines
}

// A SavedLayout is what the layout file holds for one partition, applied to today's files.
type SavedLayout struct {
	Schema    int           `json:"schema"`
	File      string        `json:"file"`
	Partition string        `json:"partition"`
	Written   bool          `json:"written"`         // otherwise it was there already
	Through   string        `json:"history_through"` // the date of the last edit that it was chosen from
	Segments  []SegmentSize `json:"segments"`
	Replay    *Layout       `json:"replay,omitempty"` // nil while the history is too short
}

// A SegmentSize is how much stands between two breakpoints.
type SegmentSize struct {
	Files  int `json:"files"`
	Tokens int `json:"tokens"`
}

// Summary says what became of the file, and what the layout is worth.
func (l *SavedLayout) Summary() []string {
	state := fmt.Sprintf("Saved the layout of %s in %s. Commit it, and apply it with ctxcost pack --layout.", l.Partition, l.File)
	if !l.Written {
		state = fmt.Sprintf("Kept the layout of %s in %s, chosen from edits up to %s. --replace chooses again, at the price of one full rewrite.", l.Partition, l.File, l.Through)
	}
	if l.Replay == nil {
		return []string{state, "The history is too short to say what it saves."}
	}
	return []string{state, l.Replay.Summary()}
}

// Table lists the segments, the most stable first.
func (l *SavedLayout) Table() table.Table {
	t := table.Table{Header: []string{"segment", "files", "tokens"}}
	for i, segment := range l.Segments {
		t.Add(table.Int(i+1), table.Int(segment.Files), table.Int(segment.Tokens))
	}
	return t
}
