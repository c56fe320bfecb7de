package heap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
)

// fullName returns the one name, among the types that have objects, that a user's spelling fits best.
// Several packages may each have a type of that name.
func (h *Heap) fullName(written string) (string, error) {
	present := make([]bool, len(h.objects.Types))
	for o := range graph.Object(h.objects.Len()) {
		present[h.typeOf(o)] = true
	}
	for _, fits := range []func(full, written string) bool{isWhole, isUnqualified, strings.Contains} {
		var names []string
		for id, t := range h.objects.Types {
			if present[id] && fits(t.Name, written) {
				names = append(names, t.Name)
			}
		}
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		if names = slices.Compact(names); len(names) == 1 {
			return names[0], nil
		} else if len(names) > 1 {
			const shown = 10
			return "", fmt.Errorf("%s fits %d types, such as:\n  %s", written, len(names),
				strings.Join(names[:min(len(names), shown)], "\n  "))
		}
	}
	return "", fmt.Errorf("%w of a type named %s", ErrNoMatch, written)
}

func isWhole(full, written string) bool { return full == written }

// isUnqualified reports whether written is full without its module, its generic arguments, or both.
func isUnqualified(full, written string) bool {
	plain, _, _ := strings.Cut(full, "<")
	return strings.HasSuffix("."+full, "."+written) || strings.HasSuffix("."+plain, "."+written)
}

// typesNamed tells, for each type, whether it has a full name.
func (h *Heap) typesNamed(name string) []bool {
	isNamed := make([]bool, len(h.objects.Types))
	for id, t := range h.objects.Types {
		isNamed[id] = t.Name == name
	}
	return isNamed
}
