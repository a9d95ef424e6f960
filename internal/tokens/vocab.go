package tokens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/ctxcost/ctxcost/internal/tokens/claude"
)

// VocabDir returns the folder for Claude's vocabulary files: CTXCOST_VOCAB_DIR, or one in the user's cache.
func VocabDir() (string, error) {
	if dir := os.Getenv("CTXCOST_VOCAB_DIR"); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set CTXCOST_VOCAB_DIR to a folder for the Claude vocabulary", err)
	}
	return filepath.Join(cache, "ctxcost", "vocab"), nil
}

// FetchVocab downloads the vocabulary files that VocabDir lacks, from CTXCOST_VOCAB_URL if that is set.
func FetchVocab(ctx context.Context) error {
	dir, err := VocabDir()
	if err != nil {
		return err
	}
	for _, file := range claude.Files {
		if err := file.Fetch(ctx, cmp.Or(os.Getenv("CTXCOST_VOCAB_URL"), claude.DefaultURL), dir); err != nil {
			return fmt.Errorf("%w; try again, or set CTXCOST_VOCAB_DIR to a folder that holds the files", err)
		}
	}
	return nil
}

// loadVocab checks the files that the Counter needs, and starts to parse them.
// If one is absent it loads none, so that Claude's counts share a method.
func (c *Counter) loadVocab() error {
	dir, err := VocabDir()
	if err != nil {
		return nil //nolint:nilerr // without a cache folder there are no files in it
	}
	var contents [2][]byte
	for g, file := range claude.Files {
		if !c.wants(claudeTokenizers[g]) {
			continue
		}
		if contents[g], err = file.Read(dir); errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w; run \"ctxcost vocab fetch\" to replace it, or use --counting estimate", err)
		}
	}
	c.claude = inBackground(func() (vocabularies claude.Vocabularies) {
		for g, content := range contents {
			if content != nil {
				vocabularies[g] = claude.Parse(content)
			}
		}
		return vocabularies
	})
	return nil
}

// claudeTokenizers gives the Tokenizer of each claude.Generation.
var claudeTokenizers = [2]Tokenizer{claude.Old: ClaudeOld, claude.New: ClaudeNew}

// inBackground starts build, and returns a function that waits for its result.
func inBackground[T any](build func() T) func() T {
	wait := sync.OnceValue(build)
	go wait()
	return wait
}
