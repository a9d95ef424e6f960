// Package o200k is OpenAI's o200k_base tokenizer, written for speed: a
// hand-written splitter in place of the regular expression, flat tables in
// place of maps, and a merge that is never quadratic. It agrees with
// tiktoken-go token for token, and knows no special tokens.
package o200k

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"github.com/ctxcost/ctxcost/internal/tokens/chars"
)

// A Rank identifies a token. Tokens that are more common have lower ranks.
type Rank = uint32

const (
	rankBits = 18
	// noRank sorts after every token.
	noRank     Rank = 1<<rankBits - 1
	slotBits        = 18
	filterBits      = 21

	numTokens  = 199_998
	tokenBytes = 1_397_670
)

// A Vocabulary maps between tokens and ranks. It is safe for concurrent use.
type Vocabulary struct {
	chunker
	bonds   bonds
	text    []byte   // every token, in order of rank
	offsets []uint32 // where each starts in text, and where the last ends
	classes *chars.Table
	// slots is an open-addressed table. Searches wait on memory, so a slot holds
	// its token's key as well as its rank, and few need a second trip to text.
	slots [1 << slotBits]key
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
		v.bonds.add(token)
		k := keyOf(token)
		bit, i := k.hash()
		v.filter[bit/64] |= 1 << (bit % 64)
		for v.slots[i].high != 0 {
			i = (i + 1) % (1 << slotBits)
		}
		v.slots[i] = key{k.low, k.high | uint64(rank)<<rankShift}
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

// A key is the first keyBytes of a token and then its size, which leaves room for a rank at the top.
type key struct{ low, high uint64 }

const (
	keyBytes  = 13
	sizeShift = 8 * (keyBytes - 8)
	rankShift = 64 - rankBits
)

func keyOf(token []byte) key {
	size := min(len(token), keyBytes)
	var window []byte
	if cap(token) >= 16 {
		window = token[:16] // what follows the token is masked off
	} else {
		window = append(make([]byte, 0, 16), token...)[:16]
	}
	return key{
		binary.LittleEndian.Uint64(window) & (1<<(8*size) - 1), // a shift by 64 or more gives 0, and so all ones
		binary.LittleEndian.Uint64(window[8:])&(1<<(8*max(size-8, 0))-1) | uint64(min(len(token), 1<<(rankShift-sizeShift)-1))<<sizeShift,
	}
}

// hash returns where the key belongs in filter and slots.
func (k key) hash() (bit, slot uint32) {
	high, low := bits.Mul64(k.low^0x9e3779b97f4a7c15, k.high^0xff51afd7ed558ccd)
	h := high ^ low
	return uint32(h) % (1 << filterBits), uint32(h >> (64 - slotBits))
}

// rank returns the rank of token, or noRank.
func (v *Vocabulary) rank(token []byte) Rank {
	k := keyOf(token)
	bit, i := k.hash()
	if v.filter[bit/64]>>(bit%64)&1 == 0 {
		return noRank
	}
	for ; v.slots[i].high != 0; i = (i + 1) % (1 << slotBits) {
		slot := v.slots[i]
		rank := Rank(slot.high >> rankShift)
		if slot.low == k.low && slot.high%(1<<rankShift) == k.high && (len(token) <= keyBytes || bytes.Equal(v.Token(rank), token)) {
			return rank
		}
	}
	return noRank
}
