package diff

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A matcher finds each thing of one build in the other. Overloads and private
// types can share a key, and are then told apart by what they hold.
type matcher[T any] struct {
	key      func(*T) string
	content  func(*T) string
	likeness func(old, new *T) int // Optional. It is 0 for two that have nothing in common.
}

// maxNamesakePairs bounds the search for the most alike among things of one key.
const maxNamesakePairs = 1024

// match visits every pair, and with nil for a partner whatever has none. What
// it pairs does not depend on the order of either list.
func (m matcher[T]) match(old, new []*T, visit func(old, new *T)) {
	type namesakes struct{ old, new []*T }
	var groups []namesakes
	index := make(map[string]int, len(old))
	groupOf := func(item *T) *namesakes {
		key := m.key(item)
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key], groups = i, append(groups, namesakes{})
		}
		return &groups[i]
	}
	for _, item := range old {
		group := groupOf(item)
		group.old = append(group.old, item)
	}
	for _, item := range new {
		group := groupOf(item)
		group.new = append(group.new, item)
	}
	for _, group := range groups {
		old, new := group.old, group.new
		if len(old) > 1 || len(new) > 1 {
			old, new = m.matchEqual(old, new, visit)
			old, new = m.matchAlike(old, new, visit)
		}
		if len(old) == 1 && len(new) == 1 {
			visit(old[0], new[0])
			continue
		}
		for _, item := range old {
			visit(item, nil)
		}
		for _, item := range new {
			visit(nil, item)
		}
	}
}

// matchEqual pairs those of equal content, and returns the rest in its order.
func (m matcher[T]) matchEqual(old, new []*T, visit func(old, new *T)) (oldRest, newRest []*T) {
	contents := map[*T]string{}
	for _, item := range slices.Concat(old, new) {
		contents[item] = m.content(item)
	}
	byContent := func(a, b *T) int { return cmp.Compare(contents[a], contents[b]) }
	slices.SortStableFunc(old, byContent)
	slices.SortStableFunc(new, byContent)
	for len(old) > 0 && len(new) > 0 {
		switch order := byContent(old[0], new[0]); {
		case order < 0:
			oldRest, old = append(oldRest, old[0]), old[1:]
		case order > 0:
			newRest, new = append(newRest, new[0]), new[1:]
		default:
			visit(old[0], new[0])
			old, new = old[1:], new[1:]
		}
	}
	return append(oldRest, old...), append(newRest, new...)
}

// matchAlike pairs the most alike first, and returns the rest.
func (m matcher[T]) matchAlike(old, new []*T, visit func(old, new *T)) (oldRest, newRest []*T) {
	for m.likeness != nil && len(old)*len(new) <= maxNamesakePairs {
		var best, from, to int
		for i := range old {
			for j := range new {
				if likeness := m.likeness(old[i], new[j]); likeness > best {
					best, from, to = likeness, i, j
				}
			}
		}
		if best == 0 {
			break
		}
		visit(old[from], new[to])
		old, new = slices.Delete(old, from, from+1), slices.Delete(new, to, to+1)
	}
	return old, new
}

// typeName returns the dotted name of a type, which is the same in any build.
func typeName(tree *demangle.Node) string { return stableName(metadata.Path(tree)) }
