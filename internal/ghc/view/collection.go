package view

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

func isCons(c closure.Closure) bool { return builtin(c) == ":" && hasShape(c, 2, 0) }

// spine visits the evaluated cells of a list or a lazy string, whose second field is the
// next, until visit returns false. It returns what follows them, which is nothing at their
// end, and whether that is known: the report may have no room for more cells.
func (r *Viewer) spine(c closure.Closure, isCell func(closure.Closure) bool, visit func(closure.Closure) bool) (rest Place, known bool) {
	// A cycle that closes further on is taken for a list too long to count.
	const remembered = 1 << 16
	seen := map[memory.Address]bool{}
	for isCell(c) {
		if seen[c.Address] {
			return Place{c.Address, cycle}, true
		}
		if r.cells--; r.cells < 0 || !visit(c) {
			return Place{}, false
		}
		if len(seen) < remembered {
			seen[c.Address] = true
		}
		next, err := r.rt.Follow(c.Field(1))
		if err != nil {
			return Place{Address: max(c.Field(1), 1)}, true // reading it gives the error its place
		}
		c = next
	}
	if c.Type.IsConstructor() {
		return Place{}, true
	}
	return Place{Address: c.Address}, true
}

// noteLength says how long a spine is, as far as that is known.
func (v *opened) noteLength(length uint64, known bool) {
	if known && v.rest.Address == 0 {
		v.Note("length", length)
	} else if known {
		v.Note("evaluated", length)
	} else {
		v.Note("longer_than", length)
	}
}

// list describes a list, as a String if all its elements are evaluated characters.
func (r *Viewer) list(v *opened, c closure.Closure) {
	var elements []Place
	var text []rune
	var known bool
	isString, longest := isCons(c), value.Within(r.report.Limits.Text, value.MaxText)
	v.rest, known = r.spine(c, isCons, func(cell closure.Closure) bool {
		if v.count++; v.count <= r.report.Limits.Words() {
			elements = append(elements, Place{Address: cell.Field(0)})
		}
		if isString && len(text) < longest {
			element, err := r.rt.Follow(cell.Field(0))
			if isString = err == nil && builtin(element) == "C#"; isString {
				text = append(text, rune(element.Other(0)))
			}
		}
		return true
	})
	if v.noteLength(v.count, known); !known {
		v.Omitted = 1 // at least
	}
	if !isString {
		v.Kind, v.ShortType = value.List, "list"
		v.part = func(i uint64) Place { return elements[i] }
		return
	}
	text = text[:r.report.RoomFor(uint64(len(text)))]
	v.ShortType, v.Literal = "String", quote(text, '"', unicode.MaxRune)
	v.Set(value.Text, string(text))
	v.Omitted, v.count = v.Omitted+v.count-uint64(len(text)), 0
}

// A node of a Map or a Set holds its key, a Map's value, its two subtrees, and then its size.
func isTreeNode(c closure.Closure) bool {
	return c.Name.Name == "Bin" && (c.Name.Module == "Data.Map.Internal" && hasShape(c, 4, 1) ||
		c.Name.Module == "Data.Set.Internal" && hasShape(c, 3, 1))
}

func isTreeTip(c closure.Closure) bool {
	return c.Name.Name == "Tip" && (c.Name.Module == "Data.Map.Internal" || c.Name.Module == "Data.Set.Internal")
}

func treeSize(c closure.Closure) uint64 {
	if isTreeNode(c) {
		return c.Other(0)
	}
	return 0
}

// tree describes a Map or a Set as show does.
func (r *Viewer) tree(v *opened, root closure.Closure) {
	v.ShortType = strings.Clone(strings.Split(root.Name.Module, ".")[1])
	v.Set(value.List, "fromList")
	v.count = treeSize(root)
	v.Note("size", v.count)
	v.part = func(i uint64) Place {
		p, err := r.treeElement(root, i)
		v.fail(err)
		return p
	}
}

func (r *Viewer) treeElement(root closure.Closure, i uint64) (Place, error) {
	const tallest = 128 // the trees are balanced
	node := root
	for height := 0; height < tallest && isTreeNode(node); height++ {
		pointers := uint64(node.Pointers())
		next, err := r.rt.Follow(node.Field(pointers - 2))
		if err != nil {
			return Place{}, err
		}
		switch before := treeSize(next); {
		case i == before && pointers == 4:
			return Place{node.Address, entry}, nil
		case i == before:
			return Place{Address: node.Field(0)}, nil
		case i > before:
			i -= before + 1
			if next, err = r.rt.Follow(node.Field(pointers - 1)); err != nil {
				return Place{}, err
			}
		}
		node = next
	}
	return Place{}, fmt.Errorf("the sizes in the tree at %v are wrong", root.Address)
}
