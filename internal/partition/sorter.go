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

func (c *sorter) add(index int, doc *corpus.Document) {
	place := c.Places[index]
	if place.Path, _ = path.Split(place.Path); index == 0 || place != c.lastFolder {
		c.lastFolder, c.ofFolder = place, c.appendOfFolder(c.ofFolder[:0], place)
	}
	partitions := c.ofFolder
	for _, tag := range doc.Tags {
		partitions = c.appendCut(partitions, Key{Kind: Tag, Name: tag, Language: place.Language})
	}
	for name, custom := range c.rules.Custom {
		if custom.holds(doc) {
			partitions = append(partitions, c.indexOf(Key{Kind: Named, Name: name}))
		}
	}
	for _, i := range partitions {
		c.Partitions[i].Docs = append(c.Partitions[i].Docs, index)
	}
	c.ofFolder = partitions[:len(c.ofFolder)]
}

func (c *sorter) appendOfFolder(partitions []int, folder Place) []int {
	partitions = append(partitions, c.indexOf(Key{Kind: All}))
	if c.multilingual {
		partitions = append(partitions, c.indexOf(Key{Kind: Language, Language: folder.Language}))
	}
	for depth, end := 0, 0; depth < c.rules.FolderDepth && end < len(folder.Path); depth++ {
		end += strings.IndexByte(folder.Path[end:], '/') + 1
		partitions = c.appendCut(partitions, Key{Kind: Folder, Name: folder.Path[:end-1], Language: folder.Language})
	}
	return partitions
}

// appendCut appends a folder or tag in all languages and, if there are several, in that of the key.
func (c *sorter) appendCut(partitions []int, key Key) []int {
	if c.multilingual {
		partitions = append(partitions, c.indexOf(key))
	}
	key.Language = ""
	return append(partitions, c.indexOf(key))
}

func (c *sorter) indexOf(key Key) int {
	i, known := c.byKey[key]
	if !known {
		i, c.byKey[key] = len(c.Partitions), len(c.Partitions)
		c.Partitions = append(c.Partitions, Partition{Key: key, ID: key.ID()})
	}
	return i
}
