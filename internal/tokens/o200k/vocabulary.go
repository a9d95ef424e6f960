// Package o200k is OpenAI's o200k_base tokenizer, written for speed: a
// hand-written splitter in place of the regular expression, flat tables in
// place of maps, and a merge that is never quadratic. It agrees with
// tiktoken-go token for token, and knows no special tokens.
package o200k

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"github.com/ctxcost/ctxcost/internal/cutter"
	"github.com/ctxcost/ctxcost/internal/tokens/chars"
)

// A Rank identifies a token. Tokens that are more common have lower ranks.
type Rank = uint32

const (
	rankBits = 18
	// noRank sorts after every token.
	noRank Rank = 1<<rankBits - 1

	numTokens  = 199_998
	tokenBytes = 1_397_670
)

// A Vocabulary maps between tokens and ranks. It is safe for concurrent use.
type Vocabulary struct {
	Chunker *cutter.Cutter
	classes *chars.Table
	text    []byte   // every token, in order of rank
	offsets []uint32 // where each starts in text, and where the last ends
	index   *index
	bonds   *bonds
}

// Load builds the vocabulary from the rank file that tiktoken-go's loader embeds.
func Load() *Vocabulary {
	v := &Vocabulary{text: make([]byte, 0, tokenBytes), offsets: make([]uint32, 1, numTokens+1), bonds: new(bonds)}
	if err := v.read(); err != nil {
		panic(fmt.Sprintf("the embedded o200k vocabulary is damaged: %v", err))
	}
	var rest sync.WaitGroup
	rest.Go(func() {
		v.Chunker, v.classes = newChunker(), newClasses()
		for rank := range Rank(numTokens) {
			v.bonds.add(v.token(rank))
		}
	})
	v.index = newIndex(v)
	rest.Wait()
	return v
}

// read takes in the rank file, whose lines are "BASE64 RANK" in order of rank.
func (v *Vocabulary) read() error {
	file, err := assets.Assets.Open("o200k_base.tiktoken")
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		line := lines.Bytes()
		if v.text, err = base64.StdEncoding.AppendDecode(v.text, line[:bytes.IndexByte(line, ' ')]); err != nil {
			return err
		}
		v.offsets = append(v.offsets, uint32(len(v.text)))
	}
	return lines.Err()
}

func (v *Vocabulary) token(rank Rank) []byte { return v.text[v.offsets[rank]:v.offsets[rank+1]] }
