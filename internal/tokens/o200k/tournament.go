package o200k

// An offer is a join that a part could make with the next, as rank<<32 | part. The least is taken first.
type offer = uint64

const noOffer = offer(noRank) << 32

// fanOut lets one block, read without a branch, hold all the offers of most words.
const fanOut = 16

type block [fanOut]offer

var noOffers = func() (b block) {
	for i := range b {
		b[i] = noOffer
	}
	return b
}()

func (b *block) least() offer {
	return min(min(b[0], b[1], b[2], b[3]), min(b[4], b[5], b[6], b[7]), min(b[8], b[9], b[10], b[11]), min(b[12], b[13], b[14], b[15]))
}

// A tournament keeps the least of many offers in its first block, so that no stretch takes quadratic time.
// Node i is the least of block i+1, if there is such a block. The nodes after those are the offers.
type tournament []block

// innerNodes is how many a tournament needs for that many offers.
func innerNodes(offers uint32) uint32 { return (max(offers, 2) - 2) / (fanOut - 1) }

func (t tournament) node(i uint32) *offer { return &t[i/fanOut][i%fanOut] }

// play fills in the inner nodes.
func (t tournament) play() {
	for i := uint32(len(t)) - 1; i > 0; i-- {
		*t.node(i - 1) = t[i].least()
	}
}

// replay brings the nodes above one up to date.
func (t tournament) replay(node uint32) {
	for ; node >= fanOut; node = node/fanOut - 1 {
		*t.node(node/fanOut - 1) = t[node/fanOut].least()
	}
}
