package corpus

import (
	"fmt"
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
			return fmt.Errorf("glob %q is negated; list it under exclude, without the !", glob)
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
