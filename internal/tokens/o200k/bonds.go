package o200k

import (
	"encoding/binary"
)

// Chinese and Japanese have no spaces, so their pieces are long and seldom come
// twice. But most neighbouring characters are in no token together. No merge can
// join those, so a piece can be cut between them into stretches, which do come again.

// firstWideByte and above start a character of three or four bytes. Cuts are made only before those.
const firstWideByte = 0xe0

// bonds is a filter of the places inside tokens at which a wide character
// starts. It may hold a place that no token has, which costs only time.
type bonds struct{ bitset }

// A place is the three bytes before it and the three from it on, the first lowest.
type place uint64

// A bond names a place by all six bytes or, where a token has fewer, by one before it and one or two from it on.
const (
	wholeBond place = 0xffffff_ffffff
	longBond  place = 0x00ffff_ff0000
	shortBond place = 0x0000ff_ff0000
)

func (p place) bond(kind place) uint32 { return uint32(uint64(p&kind) * hashBase >> (64 - slotBits)) }

func (b *bonds) add(token []byte) {
	for i := 1; i < len(token); i++ {
		if token[i] < firstWideByte {
			continue
		}
		var p place
		for j := max(i-3, 0); j < min(i+3, len(token)); j++ {
			p |= place(token[j]) << (8 * (j - i + 3))
		}
		switch {
		case i >= 3 && i+3 <= len(token):
			b.set(p.bond(wholeBond))
		case i+2 <= len(token):
			b.set(p.bond(longBond))
		default:
			b.set(p.bond(shortBond))
		}
	}
}

// appendCuts appends the places inside text[start:end] that no token can span.
func (b *bonds) appendCuts(cuts []int, text []byte, start, end int) []int {
	for i := start + 3; i+3 <= end; i++ {
		if text[i] >= firstWideByte {
			p := place(binary.LittleEndian.Uint32(text[i-3:])) | place(binary.LittleEndian.Uint32(text[i-1:]))<<16
			cuts = append(cuts, i)
			cuts = cuts[:len(cuts)-int(b.bit(p.bond(wholeBond))|b.bit(p.bond(longBond))|b.bit(p.bond(shortBond)))]
			i += 2
		}
	}
	return cuts
}

// AppendStretchEnds appends the ends of the stretches of text[start:end], which is a piece.
func (v *Vocabulary) AppendStretchEnds(ends []int, text []byte, start, end int) []int {
	return append(v.bonds.appendCuts(ends, text, start, end), end)
}
