// Package diag describes what is wrong with an input and how to put it right.
// It sits at the bottom: packages return these values and only the command prints them.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Problem has a place, a cause and a fix. It travels with a result as a
// warning, or is returned as an error.
type Problem struct {
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"` // from 1; 0 means the whole file
	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"`
}

// Error reads "file:line: cause; fix".
func (p Problem) Error() string {
	text := p.Cause
	if p.Fix != "" {
		text += "; " + p.Fix
	}
	switch {
	case p.File != "" && p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, text)
	case p.File != "":
		return p.File + ": " + text
	case p.Line > 0:
		return fmt.Sprintf("line %d: %s", p.Line, text)
	}
	return text
}

// DidYouMean offers the known names nearest to a mistyped one, as a Fix.
// It returns "" when none is near.
func DidYouMean(typed string, known []string) string {
	const mostOffered, longestCompared = 3, 200
	typed = strings.ToLower(typed[:min(len(typed), longestCompared)])
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	near := slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return distance(name) > max(2, len(typed)/3) && (len(typed) < 3 || !strings.Contains(strings.ToLower(name), typed))
	})
	if len(near) == 0 {
		return ""
	}
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	near = slices.DeleteFunc(near, func(name string) bool { return distance(name) > distance(near[0])+1 })
	return "did you mean " + strings.Join(near[:min(len(near), mostOffered)], " or ") + "?"
}
