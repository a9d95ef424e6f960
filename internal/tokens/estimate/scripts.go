package estimate

import (
	"sync"
	"unicode"

	"github.com/ctxcost/ctxcost/internal/tokens/chars"
)

// A script is a group of characters beyond ASCII that cost about the same.
type script struct {
	name string
	// marginPercent is the doubt about a piece in this script. It is wide where
	// the fit saw little of it, or where the group is a mixed bag.
	marginPercent int
	first, last   rune
}

// scripts goes from general to particular: a character belongs to the last that holds it.
var scripts = [...]script{
	{"ASCII", 0, 0, 0x7f},
	{"other of two bytes", 35, 0x80, 0x7ff},
	{"other of three bytes", 35, 0x800, 0xffff},
	{"other of four bytes", 35, 0x10000, unicode.MaxRune},
	{"Latin-1 symbols", 25, 0x80, 0xbf},
	{"Latin-1 letters", 12, 0xc0, 0xff},
	{"Latin extended", 12, 0x100, 0x17f},
	{"Latin rare and accents", 25, 0x180, 0x36f},
	{"Greek", 12, 0x370, 0x3ff},
	{"Cyrillic rare", 15, 0x400, 0x52f},
	{"Cyrillic", 8, 0x410, 0x44f},
	{"Armenian", 15, 0x530, 0x58f},
	{"Hebrew", 15, 0x590, 0x5ff},
	{"Arabic", 15, 0x600, 0x6ff},
	{"Devanagari", 12, 0x900, 0x97f},
	{"Bengali", 12, 0x980, 0x9ff},
	{"Gurmukhi", 15, 0xa00, 0xa7f},
	{"Gujarati", 15, 0xa80, 0xaff},
	{"Odia", 20, 0xb00, 0xb7f},
	{"Tamil", 15, 0xb80, 0xbff},
	{"Telugu", 15, 0xc00, 0xc7f},
	{"Kannada", 15, 0xc80, 0xcff},
	{"Malayalam", 15, 0xd00, 0xd7f},
	{"Sinhala", 20, 0xd80, 0xdff},
	{"Thai", 15, 0xe00, 0xe7f},
	{"Lao", 25, 0xe80, 0xeff},
	{"Tibetan", 25, 0xf00, 0xfff},
	{"Myanmar", 20, 0x1000, 0x109f},
	{"Georgian", 15, 0x10a0, 0x10ff},
	{"Ethiopic", 25, 0x1200, 0x139f},
	{"Khmer", 20, 0x1780, 0x17ff},
	{"Vietnamese", 12, 0x1e00, 0x1eff},
	{"punctuation", 15, 0x2000, 0x206f},
	{"symbols", 35, 0x2070, 0x2bff},
	{"box drawing", 35, 0x2500, 0x259f},
	{"CJK punctuation", 8, 0x3000, 0x303f},
	{"Hiragana", 8, 0x3040, 0x309f},
	{"Katakana", 8, 0x30a0, 0x30ff},
	{"Han", 8, 0x4e00, 0x9fff},
	{"Hangul", 8, 0xac00, 0xd7a3},
	{"full width", 15, 0xff00, 0xffef},
	{"emoji", 25, 0x1f000, 0x1faff},
}

// scriptTable gives each character its index in scripts.
var scriptTable = sync.OnceValue(func() *chars.Table {
	t := new(chars.Table)
	for i, s := range scripts {
		t.SetRange(chars.Class(i), s.first, s.last)
	}
	return t
})
