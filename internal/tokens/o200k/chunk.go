package o200k

// PieceEnd spends its time on branches that no processor can predict. Most
// places where a piece must end can be told from three bytes alone, without a
// branch, and the text between two of them is a chunk: nearly always one piece,
// and the same pieces whatever surrounds it. A counter that caches chunks needs
// PieceEnd only for those it has not seen.

// The kinds of byte.
const (
	unsure = iota // a byte inside a character, or the first of one that may be whitespace; any control
	letterByte
	digitByte
	spaceByte
	newlineByte
	slashByte
	apostropheByte
	symbolByte
	foreignByte // the first of any other character

	kindBits   = 4
	windowSize = 1 << (3 * kindBits)
)

func kindOf(b byte) uint8 {
	switch {
	case b|0x20-'a' < 26:
		return letterByte
	case b-'0' < 10:
		return digitByte
	case b == ' ':
		return spaceByte
	case b == '\n':
		return newlineByte
	case b == '/':
		return slashByte
	case b == '\'':
		return apostropheByte
	case ' ' < b && b <= '~':
		return symbolByte
	case b > 0xc2 && (b < 0xe1 || b > 0xe3):
		return foreignByte
	}
	return unsure
}

// startsChunk reports whether a chunk starts at the middle one of three bytes.
func startsChunk(before, at, after int) bool {
	visible := func(kind int) bool { return kind != unsure && kind != spaceByte && kind != newlineByte }
	switch {
	case at == spaceByte:
		return visible(before) || visible(after)
	case at == unsure:
		return false
	case before == newlineByte:
		return visible(at) && at != slashByte
	case at == foreignByte:
		return false
	case before == letterByte:
		return at != letterByte && at != apostropheByte
	case before == digitByte:
		return at != digitByte
	}
	return at == digitByte && visible(before)
}

// A chunker is startsChunk as tables.
type chunker struct {
	kinds  [256]uint8
	starts [windowSize]uint8
}

func newChunker() (c chunker) {
	for b := range c.kinds {
		c.kinds[b] = kindOf(byte(b))
	}
	for window := range c.starts {
		const mask = 1<<kindBits - 1
		if startsChunk(window>>(2*kindBits), window>>kindBits&mask, window&mask) {
			c.starts[window] = 1
		}
	}
	return c
}

// A Batch is room for the ends of some chunks.
type Batch [1024]int

// ChunkEnds returns the ends of the next chunks, at least one, in batch. A chunk starts at text[start].
func (c *chunker) ChunkEnds(text []byte, start int, batch *Batch) []int {
	window, n := uint(0), uint(0)
	// A window is judged when its last byte is read. The first two are not whole.
	i := start
	for ; i < min(start+2, len(text)); i++ {
		window = window<<kindBits | uint(c.kinds[text[i]])
	}
	for n == 0 && i < len(text) {
		block := text[:min(i+len(batch)-1, len(text))]
		for ; i < len(block); i++ {
			window = window<<kindBits | uint(c.kinds[block[i]])
			batch[n%uint(len(batch))] = i - 1
			n += uint(c.starts[window%windowSize])
		}
	}
	if i == len(text) {
		batch[n] = i
		n++
	}
	return batch[:n]
}
