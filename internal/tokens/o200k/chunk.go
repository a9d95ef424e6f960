package o200k

import "github.com/ctxcost/ctxcost/internal/cutter"

// newChunker cuts text where a few bytes show that a piece must end. The text
// between two such places is a chunk: nearly always one piece, and the same
// pieces whatever surrounds it. A counter that remembers chunks needs the slow
// PieceEnd only for those it has not seen.
func newChunker() *cutter.Cutter {
	type bytes = []cutter.Bytes
	small, capital, digit := cutter.Between('a', 'z'), cutter.Between('A', 'Z'), cutter.Between('0', '9')
	printable := cutter.Between('!', '~')
	plain := func(b byte) bool { return printable(b) || b == ' ' || b == '\n' }
	symbol := func(b byte) bool { return printable(b) && !cutter.Letter(b) && !digit(b) }
	// visible starts a character that cannot be whitespace.
	visible := func(b byte) bool { return printable(b) || b > 0xc2 && (b < 0xe1 || b > 0xe3) }
	return cutter.New(
		cutter.Rule{After: bytes{cutter.Only(' '), visible}},
		cutter.Rule{Before: bytes{cutter.Only('\n')}, After: bytes{func(b byte) bool { return visible(b) && b != '/' }}},
		cutter.Rule{Before: bytes{cutter.Letter}, After: bytes{func(b byte) bool { return plain(b) && !cutter.Letter(b) && b != '\'' }}},
		cutter.Rule{Before: bytes{digit}, After: bytes{func(b byte) bool { return plain(b) && !digit(b) }}},
		cutter.Rule{Before: bytes{func(b byte) bool { return printable(b) && !digit(b) }}, After: bytes{digit}},
		// camelCase, but for the contractions 'lL, 'rE and 'vE.
		cutter.Rule{Before: bytes{small}, After: bytes{func(b byte) bool { return capital(b) && b != 'L' && b != 'E' }}},
		// A symbol leads a word only if no run of symbols has taken it. A slash may have ended one.
		cutter.Rule{Before: bytes{func(b byte) bool { return b == ' ' || symbol(b) && b != '/' }, symbol}, After: bytes{cutter.Letter}},
	)
}
