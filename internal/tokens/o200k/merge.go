package o200k

import "slices"

// A merger encodes stretches that are not tokens. Each starts as single bytes,
// and joins the two neighbours that make the lowest rank, the leftmost on a
// tie, for as long as any two make a token.
//
// Every join waits for the index, so the stretches take their steps together and share the wait.
type merger struct {
	*index
	parts  []part  // of all the stretches, with an edge before each and after the last
	blocks []block // their tournaments
	active []step
	hashes []hash // two for each step: what its new part would make with its neighbours
	ranks  []Rank // of those
}

// A part is a token in the making, kept at the index of its first byte.
type part struct {
	hash           hash
	previous, next uint32
}

// A step is a stretch that is still merging.
type step struct {
	tournament uint32 // where it starts in blocks
	toNode     uint32 // added to a part, gives the node of its offer
	// The parts of its last join, and the one before them.
	before, left, right uint32
}

func (m *merger) reset() {
	m.parts, m.blocks = append(m.parts[:0], part{edgeHash, 0, 1}), m.blocks[:0]
}

// add returns the index of the stretch's first part.
func (m *merger) add(stretch []byte) (first uint32) {
	first, size := uint32(len(m.parts)), uint32(len(stretch))
	inner := innerNodes(size + 1) // the edge before it makes an offer too, which is never taken
	s := step{tournament: uint32(len(m.blocks)), toNode: inner - (first - 1)}
	m.active = append(m.active, s)
	m.parts = slices.Grow(m.parts, len(stretch)+1)[:first+size+1]
	m.blocks = slices.Grow(m.blocks, int(inner)+1)
	for range inner + 1 {
		m.blocks = append(m.blocks, noOffers)
	}

	parts, t := m.parts, tournament(m.blocks[s.tournament:])
	for i, b := range stretch {
		at := first + uint32(i)
		parts[at] = part{hashOfByte(b), at - 1, at + 1}
		if i+1 < len(stretch) {
			*t.node(at + s.toNode) = offer(m.pairs[b][stretch[i+1]])<<32 | offer(at)
		}
	}
	parts[first+size] = part{edgeHash, 0, first + size + 1}
	t.play()
	return first
}

// run merges all that was added.
func (m *merger) run() {
	m.hashes = slices.Grow(m.hashes[:0], 2*len(m.active))
	for m.choose(); len(m.active) > 0; m.choose() {
		m.join()
		m.ranks = m.findAll(m.ranks, m.hashes)
		m.makeOffers()
	}
}

// choose picks each stretch's best offer, and drops the stretches that have none.
func (m *merger) choose() {
	active, n := m.active, 0
	for i := range active {
		s := &active[i]
		best := m.blocks[s.tournament].least()
		active[n].tournament, active[n].toNode, active[n].left = s.tournament, s.toNode, uint32(best)
		n += int((best - noOffer) >> 63)
	}
	m.active = active[:n]
}

func (m *merger) join() {
	parts, hashes := m.parts, m.hashes[:2*len(m.active)]
	for i := range m.active {
		s := &m.active[i]
		left := &parts[s.left]
		s.before, s.right = left.previous, left.next
		end := parts[s.right].next
		after := &parts[end]
		joined := left.hash.join(parts[s.right].hash, end-s.right)
		left.hash, left.next, after.previous = joined, end, s.left
		hashes[2*i], hashes[2*i+1] = parts[s.before].hash.join(joined, end-s.left), joined.join(after.hash, after.next-end)
	}
	m.hashes = hashes
}

func (m *merger) makeOffers() {
	for i := range m.active {
		s := &m.active[i]
		t := tournament(m.blocks[s.tournament:])
		before, left, right := s.before+s.toNode, s.left+s.toNode, s.right+s.toNode
		*t.node(before) = offer(m.ranks[2*i])<<32 | offer(s.before)
		*t.node(left) = offer(m.ranks[2*i+1])<<32 | offer(s.left)
		*t.node(right) = noOffer
		if right >= fanOut {
			if t.replay(right); before/fanOut != right/fanOut {
				t.replay(left)
				t.replay(before)
			}
		}
	}
}
