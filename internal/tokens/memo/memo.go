// Package memo remembers what short strings cost. A few thousand words make up
// most of any text, so a tokenizer that looks them up seldom has to do its real
// work. Strings of up to 15 bytes are compared whole, and longer ones by a
// 128-bit hash.
package memo

import "math/bits"

// A Miss is a string whose Cost is wanted.
type Miss struct {
	Text  []byte
	Times int // that it came

	Cost   Cost // of one
	Forget bool // Cost is not to be kept, as when it has gone to a Sibling
	key    key
}

// A Summer adds up the Costs of strings. It is not safe for concurrent use.
//
// Counting spends its time waiting for memory, so a Summer works in rounds whose waits overlap:
// it asks for many slots before it looks at any, and has the strings that it misses computed together.
type Summer struct {
	compute func([]Miss)
	slots   *slots
	keyer   keyer
	total   Cost
	misses  []Miss
	waiting [256]uint16 // where in misses a key may be, by its home

	// The present round.
	keys    [roundSize]key
	homes   [roundSize]uint32
	fetched uint64 // only so that the reads are not optimised away
}

const (
	roundSize    = 256 // so a uint8 is an index that needs no check
	enoughMisses = 64
)

// NewSummer returns an empty Summer. compute fills in Costs, which must depend on Text alone.
func NewSummer(compute func([]Miss)) *Summer {
	return &Summer{compute: compute, slots: newSlots(), keyer: newKeyer(0)}
}

// Sibling returns a Summer for a second function, which shares the slots of s.
// A compute function may use the other Summer of the two, but never its own.
func (s *Summer) Sibling(compute func([]Miss)) *Summer {
	return &Summer{compute: compute, slots: s.slots, keyer: newKeyer(1)}
}

// Add takes the strings of text from each of some rising cuts to the next. The text must last until Total.
func (s *Summer) Add(text []byte, cuts []int) {
	for len(cuts) > 1 {
		n := min(len(cuts)-1, roundSize)
		s.makeKeys(text, cuts[:n+1])
		s.fetch(s.homes[:n])
		for first := 0; first < n; first += groupSize {
			sum, away := s.sumAtHome(first, min(first+groupSize, n))
			for ; away != 0; away &= away - 1 {
				i := first + bits.TrailingZeros64(away)
				if cost, found := s.slots.find(s.keys[i]); found {
					sum = sum.plus(cost)
				} else {
					s.addMiss(s.keys[i], text[cuts[i]:cuts[i+1]])
				}
			}
			s.total.addPacked(sum)
		}
		if cuts = cuts[n:]; len(s.misses) >= enoughMisses {
			s.computeMisses()
		}
	}
}

// Total returns the sum of all that was added since the last Total.
func (s *Summer) Total() (total Cost) {
	s.computeMisses()
	total, s.total = s.total, Cost{}
	return total
}

func (s *Summer) makeKeys(text []byte, cuts []int) {
	start := cuts[0]
	for i, end := range cuts[1:] {
		var k key
		if size := uint(end - start); size <= maxShortBytes && start+16 <= cap(text) {
			k = s.keyer.short((*[16]byte)(text[start:start+16]), size)
		} else {
			k = s.keyer.of(text[start:end])
		}
		s.keys[uint8(i)], s.homes[uint8(i)], start = k, k.home(), end
	}
}

func (s *Summer) fetch(homes []uint32) {
	slots, fetched := s.slots, uint64(0)
	for _, home := range homes {
		fetched |= slots[home%numSlots].key.low
	}
	s.fetched = fetched
}

// sumAtHome adds up the keys that are at home, and sets a bit for each of the others. It does not branch on them.
func (s *Summer) sumAtHome(first, end int) (sum packed, away uint64) {
	slots := s.slots
	for i := end - 1; i >= first; i-- {
		k, home := &s.keys[uint8(i)], &slots[s.homes[uint8(i)]%numSlots]
		difference := (home.key.low ^ k.low) | (home.key.high ^ k.high)
		differs := uint64(int64(difference|-difference) >> 63) // all ones, or none
		sum = sum.plus(packed{home.cost.first &^ differs, home.cost.second &^ differs})
		away = away<<1 - differs
	}
	return sum, away
}

func (s *Summer) addMiss(k key, text []byte) {
	at := &s.waiting[uint8(k.home())]
	if int(*at) >= len(s.misses) || s.misses[*at].key != k {
		*at, s.misses = uint16(len(s.misses)), append(s.misses, Miss{})
		s.misses[*at].Text, s.misses[*at].key = text, k
	}
	s.misses[*at].Times++
}

func (s *Summer) computeMisses() {
	if len(s.misses) == 0 {
		return
	}
	s.compute(s.misses)
	for i := range s.misses {
		miss := &s.misses[i]
		s.total.Add(&miss.Cost, miss.Times)
		if cost, fits := miss.Cost.pack(); fits && !miss.Forget {
			s.slots.put(miss.key, cost)
		}
	}
	s.misses = s.misses[:0]
}
