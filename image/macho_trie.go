package image

import (
	"errors"
	"fmt"
	"strings"
)

// An exportsTrie spells exported names along its edges (<mach-o/loader.h>, at
// dyld_info_command). A node is the size of its export, that export if there is
// one, a count of edges, and then each edge's text and node offset.
type exportsTrie []byte

// The flags of an export.
const (
	exportKindMask = 0x03
	exportAbsolute = 0x02
	exportReexport = 0x08
)

func (f *machOFile) exports() exportsTrie { return f.linkEdit("the exports trie", f.dyld.Exports) }

type trieNode struct {
	defined bool   // A name ends here, and stands for an address in this image.
	offset  uint64 // That address, from the image's header.
	count   int    // Of the edges that are still to be read.
	edges   cursor
}

func (t exportsTrie) node(offset uint64) (n trieNode) {
	n.edges.rest = tail(t, offset)
	if export := (cursor{rest: n.edges.take(n.edges.uleb())}); export.more() {
		if flags := export.uleb(); flags&exportReexport == 0 && flags&exportKindMask != exportAbsolute {
			n.offset = export.uleb()
			n.defined = !export.failed
		}
		if export.failed {
			n.edges.fail()
		}
	}
	n.count = int(n.edges.byte())
	return n
}

func (n *trieNode) nextEdge() (text string, child uint64) {
	n.count--
	return n.edges.cstring(), n.edges.uleb()
}

// find returns the offset of the export called name. It gives up when the budget
// for a series of searches is spent.
func (t exportsTrie) find(name string, budget *nameBudget) (offset uint64, ok bool) {
	const allowance, edgeCost = 4096, 16 // A real search reads a few dozen short edges.
	if *budget += allowance; *budget < 0 {
		return 0, false
	}
	n := t.node(0)
	for name != "" {
		if n.count == 0 {
			return 0, false
		}
		unread := len(n.edges.rest)
		text, child := n.nextEdge()
		if !budget.spend(edgeCost + unread - len(n.edges.rest)) {
			return 0, false
		}
		if rest, found := strings.CutPrefix(name, text); found && text != "" {
			name, n = rest, t.node(child)
		}
	}
	return n.offset, n.defined
}

// walk visits every export. The name is valid only during the visit.
func (t exportsTrie) walk(visit func(name []byte, offset uint64)) error {
	if len(t) == 0 {
		return nil
	}
	type level struct {
		trieNode
		nameLength int
	}
	var name []byte
	budget := budgetFor(t)
	seen := make([]bool, len(t))
	for path := []level{{trieNode: t.node(0)}}; len(path) > 0; {
		parent := &path[len(path)-1]
		if parent.edges.failed {
			return errors.New("a node is cut short")
		}
		if parent.count == 0 {
			path = path[:len(path)-1]
			continue
		}
		text, offset := parent.nextEdge()
		if offset >= uint64(len(t)) || offset == 0 || seen[offset] {
			return fmt.Errorf("an edge leads to offset %d, which is outside it or already visited", offset)
		}
		seen[offset] = true
		name = append(name[:parent.nameLength], text...)
		child := t.node(offset)
		cost := len(text)
		if child.defined {
			cost = len(name)
		}
		if !budget.spend(cost) {
			return errors.New("its names are far longer than any linker's")
		}
		if child.defined && len(name) > 0 {
			visit(name, child.offset)
		}
		path = append(path, level{child, len(name)})
	}
	return nil
}
