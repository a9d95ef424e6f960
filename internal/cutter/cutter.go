// Package cutter cuts text into words at about a byte a cycle. Where a word ends
// is what a processor cannot predict, so it judges many places at once, with no
// branch on the text. It sits at the bottom.
package cutter

import (
	"iter"
	"math/bits"
)

// Bytes is a set of bytes.
type Bytes func(b byte) bool

// Between holds the bytes from first to last, inclusive.
func Between(first, last byte) Bytes { return func(b byte) bool { return first <= b && b <= last } }

// Only holds one byte.
func Only(b byte) Bytes { return Between(b, b) }

// Letter holds the ASCII letters.
func Letter(b byte) bool { return b|0x20-'a' < 26 }

// A Rule is a kind of place at which to cut, told by the bytes around it: up
// to three before it and two after, in the order of the text. Nil holds any byte.
type Rule struct{ Before, After []Bytes }

const (
	maxBefore, maxAfter = 3, 2
	eachByte            = 0x0101010101010101
)

// A Cutter finds the places that fit one of some Rules. It is safe for concurrent use.
//
// A place is judged when the last byte after it is read, and has a byte with a bit for
// each rule that it breaks. So a byte of text has a say in five of those, from its own on.
type Cutter struct {
	breaks  [4][256]uint64 // for each of four bytes in a row
	atStart uint64         // what the first places break, for want of bytes before them
	rules   uint64         // a bit for each, in every byte
}

// New takes up to seven rules.
func New(rules ...Rule) *Cutter {
	c := &Cutter{rules: (1<<len(rules) - 1) * eachByte}
	for r, rule := range rules {
		var window [maxBefore + maxAfter]Bytes
		copy(window[maxBefore-len(rule.Before):maxBefore], rule.Before)
		copy(window[maxBefore:], rule.After)
		for i, holds := range window {
			broken := uint64(1) << (8*(len(window)-1-i) + r)
			for b := range 256 {
				if holds != nil && !holds(byte(b)) {
					c.breaks[0][b] |= broken
				}
			}
		}
		c.atStart |= eachByte << r & (1<<(8*(maxAfter-1+max(len(rule.Before), 1))) - 1)
	}
	for b, broken := range c.breaks[0] {
		c.breaks[1][b], c.breaks[2][b], c.breaks[3][b] = broken<<8, broken<<16, broken<<24
	}
	return c
}

const batchBytes = 2048

// A Batch is room for the cuts in some text.
type Batch [2 * batchBytes]int

// Cuts yields the cuts of a text in batches, each of which starts with the last cut of the one
// before. The start and the end of the text are cuts, and the place before its last byte never is.
func (c *Cutter) Cuts(text []byte, batch *Batch) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		batch[0] = 0
		carry := c.atStart
		for start := 0; start < len(text); start += batchBytes {
			var n uint
			end := min(start+batchBytes, len(text))
			if n, carry = c.fill(batch, text[:end], start, carry); end == len(text) {
				batch[n] = end
				n++
			}
			if n > 1 && !yield(batch[:n]) {
				return
			}
			batch[0] = batch[n-1]
		}
	}
}

// fill puts the cuts that text[start:] settles after the first in batch, and returns how many that then has.
func (c *Cutter) fill(batch *Batch, text []byte, start int, carry uint64) (n uint, nextCarry uint64) {
	n = 1
	for i := start; i < len(text); i += 64 {
		var cuts uint64
		if i+64 <= len(text) {
			cuts, carry = c.judge((*[64]byte)(text[i:]), carry)
		} else {
			var padded [64]byte
			size := copy(padded[:], text[i:])
			cuts, carry = c.judge(&padded, carry)
			cuts &= 1<<size - 1
		}
		for ; cuts != 0; cuts &= cuts - 1 {
			batch[n%uint(len(batch))] = i - 1 + bits.TrailingZeros64(cuts)
			n++
		}
	}
	return n, carry
}

// judge sets bit i if there is a cut before text[i-1].
func (c *Cutter) judge(text *[64]byte, carry uint64) (cuts, nextCarry uint64) {
	for i := 0; i <= 56; i += 8 {
		b, t := (*[8]byte)(text[i:]), &c.breaks
		first := t[0][b[0]] | t[1][b[1]] | t[2][b[2]] | t[3][b[3]]
		second := t[0][b[4]] | t[1][b[5]] | t[2][b[6]] | t[3][b[7]]
		fitting := (c.rules&^(carry|first|second<<32) + 0x7f*eachByte) & (0x80 * eachByte)
		cuts = cuts>>8 | fitting*0x0002040810204081&(0xff<<56) // gathers the top bits
		carry = second >> 32
	}
	return cuts, carry
}
