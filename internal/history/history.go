// Package history says how often documents change.
package history

import "time"

// An Edit is one first-parent commit that changed the corpus.
type Edit struct {
	Time  time.Time
	Paths []string // as the corpus names them today, sorted; a document that is gone has its last name
}
