package memo

const (
	slotBits = 17
	numSlots = 1 << slotBits
)

// slots is the cache: 4 MiB, whatever goes through it. A key has two slots, on one
// line of the processor's cache. It moves home when it is used, so the common keys stay there.
type slots [numSlots]struct {
	key  key
	cost packed
}

func newSlots() *slots {
	s := new(slots)
	clear(s[:]) // a fresh page that is read before it is written faults twice
	return s
}

func (k key) home() uint32 {
	return uint32((k.low ^ k.high*0xff51afd7ed558ccd) * 0x9e3779b97f4a7c15 >> (64 - slotBits))
}

func (s *slots) find(k key) (cost packed, found bool) {
	home, spare := &s[k.home()], &s[k.home()^1]
	if spare.key == k {
		*home, *spare = *spare, *home
	}
	return home.cost, home.key == k
}

func (s *slots) put(k key, cost packed) {
	home, spare := &s[k.home()], &s[k.home()^1]
	if home.key != k {
		*spare = *home
	}
	home.key, home.cost = k, cost
}
