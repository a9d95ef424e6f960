package partition

import (
	"path"
	"strings"

	"github.com/ctxcost/ctxcost/internal/corpus"
)

// A sorter puts documents into the partitions of a Set, which it makes as it goes.
type sorter struct {
	*Set
	rules        Rules
	multilingual bool
	byKey        map[Key]int // indexes into Partitions

	// Neighbours share a folder and a language, and so the partitions that those give.
	lastFolder Place
	ofFolder   []int
}

func (s *sorter) add(index int, doc *corpus.Document) {
	place := s.Places[index]
	if place.Path, _ = path.Split(place.Path); index == 0 || place != s.lastFolder {
		s.lastFolder, s.ofFolder = place, s.appendOfFolder(s.ofFolder[:0], place)
	}
	partitions := s.ofFolder
	for _, tag := range doc.Tags {
		partitions = s.appendCut(partitions, Key{Kind: Tag, Name: tag, Language: place.Language})
	}
	for name, custom := range s.rules.Custom {
		if custom.holds(doc) {
			partitions = append(partitions, s.indexOf(Key{Kind: Named, Name: name}))
		}
	}
	for _, i := range partitions {
		s.Partitions[i].Docs = append(s.Partitions[i].Docs, index)
	}
	s.ofFolder = partitions[:len(s.ofFolder)]
}

func (s *sorter) appendOfFolder(partitions []int, folder Place) []int {
	partitions = append(partitions, s.indexOf(Key{Kind: All}))
	if s.multilingual {
		partitions = append(partitions, s.indexOf(Key{Kind: Language, Language: folder.Language}))
	}
	for depth, end := 0, 0; depth < s.rules.FolderDepth && end < len(folder.Path); depth++ {
		end += strings.IndexByte(folder.Path[end:], '/') + 1
		partitions = s.appendCut(partitions, Key{Kind: Folder, Name: folder.Path[:end-1], Language: folder.Language})
	}
	return partitions
}

// appendCut appends a folder or tag in all languages and, if there are several, in that of the key.
func (s *sorter) appendCut(partitions []int, key Key) []int {
	if s.multilingual {
		partitions = append(partitions, s.indexOf(key))
	}
	key.Language = ""
	return append(partitions, s.indexOf(key))
}

func (s *sorter) indexOf(key Key) int {
	i, known := s.byKey[key]
	if !known {
		i, s.byKey[key] = len(s.Partitions), len(s.Partitions)
		s.Partitions = append(s.Partitions, Partition{Key: key, ID: key.ID()})
	}
	return i
}
