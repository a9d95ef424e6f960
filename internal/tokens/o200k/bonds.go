package o200k

// Chinese and Japanese have no spaces, so their pieces are long and seldom come
// twice. But most neighbouring characters are in no token together. No merge can
// join those, so a piece can be cut between them and its stretches encoded apart.

const (
	// firstWideByte and above start a character of three or four bytes. Cuts are made only before those.
	firstWideByte = 0xe0
	bondBits      = 18
)

// bonds is a filter of the places inside tokens at which a wide character
// starts. It may hold a place that no token has, which costs only time.
type bonds [1 << bondBits / 64]uint64

// bondAt names the place before text[i] by that many bytes on each side.
func bondAt(text []byte, i, before, after int) uint64 {
	name := uint64(after)
	for _, b := range text[i-before : i+after] {
		name = name<<8 | uint64(b)
	}
	return name * 0x9e3779b97f4a7c15 >> (64 - bondBits)
}

// add notes a token's places: by three bytes a side, or by less where the token has less.
func (b *bonds) add(token []byte) {
	for i := 1; i < len(token); i++ {
		if token[i] < firstWideByte {
			continue
		}
		bond := bondAt(token, i, 1, min(len(token)-i, 2))
		if i >= 3 && len(token)-i >= 3 {
			bond = bondAt(token, i, 3, 3)
		}
		b[bond/64] |= 1 << (bond % 64)
	}
}

func (b *bonds) has(bond uint64) bool { return b[bond/64]>>(bond%64)&1 != 0 }

// stretchEnd returns the first place after start that no token can span, or the end of the piece.
func (b *bonds) stretchEnd(piece []byte, start int) int {
	for i := max(start+1, 3); i+3 <= len(piece); i++ {
		if piece[i] >= firstWideByte && !b.has(bondAt(piece, i, 3, 3)) && !b.has(bondAt(piece, i, 1, 2)) && !b.has(bondAt(piece, i, 1, 1)) {
			return i
		}
	}
	return len(piece)
}
