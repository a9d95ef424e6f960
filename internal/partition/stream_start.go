package partition

import (
	"crypto/sha256"
	"hash"
	"slices"
)

// newStreams has one for each partition. Prefixes often start alike, as a folder does with
// its first subfolder, so a stream branches off another where they part, and what they share is hashed once.
func newStreams(partitions []Partition) []stream {
	streams, sorted := make([]stream, len(partitions)), make([]*stream, len(partitions))
	for i := range streams {
		streams[i].docs, sorted[i] = partitions[i].Docs, &streams[i]
	}
	slices.SortFunc(sorted, func(a, b *stream) int { return slices.Compare(a.docs, b.docs) })
	var line []*stream // the last stream, after those that it comes from
	for _, s := range sorted {
		if len(line) > 0 {
			s.next = sharedStart(line[len(line)-1].docs, s.docs)
		}
		for len(line) > 0 && line[len(line)-1].next >= s.next {
			line = line[:len(line)-1]
		}
		if len(line) == 0 {
			s.hash = sha256.New().(hash.Cloner)
		} else {
			trunk := line[len(line)-1]
			trunk.branches = append(trunk.branches, s)
		}
		line = append(line, s)
	}
	return streams
}

func sharedStart(a, b []int) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// branchOff starts the streams that part from s here, between two documents.
func (s *stream) branchOff() {
	for last := len(s.branches) - 1; last >= 0 && s.branches[last].next == s.next; last-- {
		branch := s.branches[last]
		branch.hash, _ = s.hash.Clone() // SHA-256 always can
		branch.hashedBytes, s.branches = s.hashedBytes, s.branches[:last]
		s.started = append(s.started, branch)
	}
}
