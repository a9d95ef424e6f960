// Package content holds the site's guide pages. Each starts with its title, and links to the others as NAME.md.
package content

import "embed"

// Pages are the guides, in markdown.
//
//go:embed *.md
var Pages embed.FS
