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
	"hash/maphash"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"github.com/ctxcost/ctxcost/internal/tokens/chars"
)

// A Rank identifies a token. Tokens that are more common have lower ranks.
type Rank = uint32

const (
	rankBits = 18
	// noRank sorts after every token.
	noRank     Rank = 1<<rankBits - 1
	slotBits        = 19
	filterBits      = 21

	numTokens  = 199_998
	tokenBytes = 1_397_670
)

// A Vocabulary maps between tokens and ranks. It is safe for concurrent use.
type Vocabulary struct {
	chunker
	text    []byte   // every token, in order of rank
	offsets []uint32 // where each starts in text, and where the last ends
	classes *chars.Table
	seed    maphash.Seed
	// slots is an open-addressed table. A slot holds a rank plus one, and above
	// it some bits of the hash, which spare most failed searches a trip to text.
	slots [1 << slotBits]uint32
	// filter has a bit for the hash of each token. Most searches fail, and this is small enough to say so quickly.
	filter [1 << filterBits / 64]uint64
	// Every merge starts from tokens of one and two bytes. pairs holds ranks plus one.
	singles [1 << 8]Rank
	pairs   [1 << 16]uint32
}

// Load builds the vocabulary from the rank file that tiktoken-go's loader embeds.
func Load() *Vocabulary {
	v := &Vocabulary{
		text:    make([]byte, 0, tokenBytes),
		offsets: make([]uint32, 1, numTokens+1),
		chunker: newChunker(),
		classes: newClasses(),
		seed:    maphash.MakeSeed(),
	}
	if err := v.read(); err != nil {
		panic(fmt.Sprintf("the embedded o200k vocabulary is damaged: %v", err))
	}
	for rank := range Rank(len(v.offsets) - 1) {
		token := v.Token(rank)
		switch len(token) {
		case 1:
			v.singles[token[0]] = rank
		case 2:
			v.pairs[pairIndex(token)] = rank + 1
		}
		bit, i, tag := v.hash(token)
		v.filter[bit/64] |= 1 << (bit % 64)
		for v.slots[i] != 0 {
			i = (i + 1) % (1 << slotBits)
		}
		v.slots[i] = tag | (rank + 1)
	}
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

// Token returns the bytes of a token, which need not be whole characters.
func (v *Vocabulary) Token(rank Rank) []byte { return v.text[v.offsets[rank]:v.offsets[rank+1]] }

func pairIndex(token []byte) int { return int(token[0])<<8 | int(token[1]) }

// pairRank returns the rank of the first two bytes of text, or noRank.
func (v *Vocabulary) pairRank(text []byte) Rank { return (v.pairs[pairIndex(text)] - 1) & noRank }

// hash returns where token belongs in filter and slots, and its tag.
func (v *Vocabulary) hash(token []byte) (bit, slot, tag uint32) {
	h := maphash.Bytes(v.seed, token)
	return uint32(h) % (1 << filterBits), uint32(h >> (64 - slotBits)), uint32(h>>8) &^ noRank
}

// rank returns the rank of token, or noRank.
func (v *Vocabulary) rank(token []byte) Rank {
	bit, i, tag := v.hash(token)
	if v.filter[bit/64]>>(bit%64)&1 == 0 {
		return noRank
	}
	for ; v.slots[i] != 0; i = (i + 1) % (1 << slotBits) {
		if rank := (v.slots[i] ^ tag) - 1; rank < noRank && bytes.Equal(v.Token(rank), token) {
			return rank
		}
	}
	return noRank
}
