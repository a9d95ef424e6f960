// Package config gathers settings from flags, then ctxcost.yaml, then the
// defaults. Its keys, flags, schema and manual all come from the tags of
// Config and from calc.Fields.
package config

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ctxcost/ctxcost/internal/analyze"
)

// FileName is the name under which the config is looked for.
const FileName = "ctxcost.yaml"

// A Config is every setting.
type Config struct {
	Schema int `json:"schema" min:"1" help:"The version of this format, which is 1."`
	analyze.Settings
	Output  string  `json:"output" path:"inside" short:"o" help:"The folder to write the site to."`
	Comment Comment `json:"comment" help:"When a pull request gets a comment. Both amounts must be reached, or a line crossed."`

	File string `json:"-"` // the config file that was read; "" if none
}

// Comment holds the thresholds under which a pull request hears nothing.
type Comment struct {
	MinUSD     float64 `json:"min_usd" help:"The smallest change in dollars a month."`
	MinPercent float64 `json:"min_percent" help:"The smallest change in percent."`
}

// Default holds until the user says otherwise.
func Default() Config {
	return Config{Schema: 1, Settings: analyze.DefaultSettings(), Output: "ctxcost-site", Comment: Comment{MinUSD: 5, MinPercent: 1}}
}

// Load reads the config file, if there is one, and lays over it the flags
// that were given and the folders that the command names.
func Load(flags *pflag.FlagSet, dirs []string) (*Config, error) {
	c := Default()
	if c.File, _ = flags.GetString("config"); c.File == "" {
		c.File = find(dirs)
	}
	if c.File != "" {
		if err := c.read(); err != nil {
			return nil, err
		}
	}
	if len(dirs) > 0 {
		c.Dirs = dirs
	}
	return &c, c.applyFlags(flags)
}

// find looks from the first docs folder up to its checkout's root, and then likewise from the working directory.
func find(dirs []string) string {
	for _, start := range slices.Concat(dirs[:min(len(dirs), 1)], []string{"."}) {
		dir, err := filepath.Abs(start)
		if err != nil {
			continue
		}
		for root := analyze.CheckoutRoot(dir); ; dir = filepath.Dir(dir) {
			for _, name := range []string{FileName, "ctxcost.yml"} {
				if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
					return nearest(filepath.Join(dir, name))
				}
			}
			if dir == root {
				break
			}
		}
	}
	return ""
}

// nearest spells an absolute path from the working directory, as a user would.
func nearest(name string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, name); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return name
}
