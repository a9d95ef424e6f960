package corpus

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Globs select paths as .gitignore lines do: a glob without a slash matches at
// any depth, a leading slash ties it to the docs folder, and a folder stands
// for everything below it. Braces give alternatives.
type Globs []string

// Validate reports the first malformed glob.
func (g Globs) Validate() error {
	for _, glob := range g {
		switch {
		case strings.HasPrefix(glob, "!"):
			return fmt.Errorf("glob %q is negated; drop the ! and list it under exclude", glob)
		case glob == "" || !doublestar.ValidatePattern(glob):
			return fmt.Errorf(`glob %q is malformed; close each [ and {, or escape it with \`, glob)
		}
	}
	return nil
}

// Match returns the first glob that selects path.
func (g Globs) Match(path string) (glob string, ok bool) {
	for _, glob := range g {
		pattern := strings.TrimSuffix(norm.NFC.String(glob), "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		if doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path) {
			return glob, true
		}
	}
	return "", false
}

// Mentions reports whether a glob matches anything that the scan met, counted or skipped.
func (c *Corpus) Mentions(glob string) bool {
	matches := func(path string) bool {
		_, ok := Globs{glob}.Match(strings.TrimSuffix(path, "/"))
		return ok
	}
	return slices.ContainsFunc(c.Skipped, func(skip Skip) bool { return matches(skip.Path) }) ||
		slices.ContainsFunc(c.Documents, func(doc Document) bool { return matches(doc.Path) })
}
