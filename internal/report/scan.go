package report

import (
	"github.com/ctxcost/ctxcost/internal/table"
	"github.com/ctxcost/ctxcost/internal/tokens"
)

// A Scan is the counts without the prices. It names skipped files, so it is never published.
type Scan struct {
	Schema     int           `json:"schema"`
	Tokenizer  string        `json:"tokenizer"`
	Method     tokens.Method `json:"method"`
	Headline   string        `json:"headline"`
	Files      []File        `json:"files"`
	Skipped    []Skipped     `json:"skipped"`
	Partitions []Size        `json:"partitions"`
}

// Skipped is a file or folder that was not counted.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// PartitionTable has a row for each partition.
func (s *Scan) PartitionTable() table.Table {
	t := table.Table{Header: []string{"partition", "files", "bytes", "tokens", "low", "high", "method"}}
	for _, p := range s.Partitions {
		t.Add(table.Text(p.ID), table.Int(p.Files), table.Int(p.Bytes), table.Int(p.Tokens), table.Int(p.Low), table.Int(p.High), s.methodCell())
	}
	return t
}

// FileTable has a row for each file.
func (s *Scan) FileTable() table.Table {
	t := table.Table{Header: []string{"path", "bytes", "tokens", "method"}}
	for _, f := range s.Files {
		t.Add(table.Text(f.Path), table.Int(f.Bytes), table.Int(f.Tokens), s.methodCell())
	}
	return t
}

// SkippedTable has a row for each file or folder that was not counted.
func (s *Scan) SkippedTable() table.Table {
	t := table.Table{Header: []string{"skipped", "reason"}}
	for _, skip := range s.Skipped {
		t.Add(table.Text(skip.Path), table.Text(skip.Reason))
	}
	return t
}

func (s *Scan) methodCell() table.Cell { return table.Text(s.Tokenizer + " " + string(s.Method)) }
