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
	likeness func(older, newer *T) int // Optional. It is 0 for two that have nothing in common.
}

// maxNamesakePairs bounds the search for the most alike among things of one key.
const maxNamesakePairs = 1024

// match visits every pair, and with nil for a partner whatever has none. What
// it pairs does not depend on the order of either list.
func (m matcher[T]) match(older, newer []*T, visit func(older, newer *T)) {
	type namesakes struct{ older, newer []*T }
	var groups []namesakes
	index := make(map[string]int, len(older))
	groupOf := func(item *T) *namesakes {
		key := m.key(item)
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key], groups = i, append(groups, namesakes{})
		}
		return &groups[i]
	}
	for _, item := range older {
		group := groupOf(item)
		group.older = append(group.older, item)
	}
	for _, item := range newer {
		group := groupOf(item)
		group.newer = append(group.newer, item)
	}
	for _, group := range groups {
		older, newer := group.older, group.newer
		if len(older) > 1 || len(newer) > 1 {
			older, newer = m.matchEqual(older, newer, visit)
			older, newer = m.matchAlike(older, newer, visit)
		}
		if len(older) == 1 && len(newer) == 1 {
			visit(older[0], newer[0])
			continue
		}
		for _, item := range older {
			visit(item, nil)
		}
		for _, item := range newer {
			visit(nil, item)
		}
	}
}

// matchEqual pairs those of equal content, and returns the rest in its order.
func (m matcher[T]) matchEqual(older, newer []*T, visit func(older, newer *T)) (oldRest, newRest []*T) {
	contents := map[*T]string{}
	for _, item := range slices.Concat(older, newer) {
		contents[item] = m.content(item)
	}
	byContent := func(a, b *T) int { return cmp.Compare(contents[a], contents[b]) }
	slices.SortStableFunc(older, byContent)
	slices.SortStableFunc(newer, byContent)
	for len(older) > 0 && len(newer) > 0 {
		switch order := byContent(older[0], newer[0]); {
		case order < 0:
			oldRest, older = append(oldRest, older[0]), older[1:]
		case order > 0:
			newRest, newer = append(newRest, newer[0]), newer[1:]
		default:
			visit(older[0], newer[0])
			older, newer = older[1:], newer[1:]
		}
	}
	return append(oldRest, older...), append(newRest, newer...)
}

// matchAlike pairs the most alike first, and returns the rest.
func (m matcher[T]) matchAlike(older, newer []*T, visit func(older, newer *T)) (oldRest, newRest []*T) {
	for m.likeness != nil && len(older)*len(newer) <= maxNamesakePairs {
		var best, from, to int
		for i := range older {
			for j := range newer {
				if likeness := m.likeness(older[i], newer[j]); likeness > best {
					best, from, to = likeness, i, j
				}
			}
		}
		if best == 0 {
			break
		}
		visit(older[from], newer[to])
		older, newer = slices.Delete(older, from, from+1), slices.Delete(newer, to, to+1)
	}
	return older, newer
}

// typeName returns the dotted name of a type, which is the same in any build.
func typeName(tree *demangle.Node) string { return stableName(metadata.Path(tree)) }
