package layouts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A NameError is a name that fits no type, or several.
type NameError struct {
	Name      string `json:"name"`
	Ambiguous bool   `json:"ambiguous"`

	// Candidates are the types that it fits, or else those that it resembles.
	Candidates []string `json:"candidates"`
}

func (e *NameError) Error() string {
	const separator = "\n  "
	list := separator + strings.Join(e.Candidates, separator)
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%q is ambiguous; it could be:%s", e.Name, list)
	case len(e.Candidates) > 0:
		return fmt.Sprintf("no type is called %q; did you mean:%s", e.Name, list)
	}
	return fmt.Sprintf("no type is called %.200q", e.Name)
}

// resembling returns a few names whose last part is close to name's, or holds it.
// Those of an earlier list come first among equals.
func resembling(name string, lists ...[]declared) []string {
	const shown, longest = 8, 256
	lastPart := func(path string) string { return strings.ToLower(path[strings.LastIndexByte(path, '.')+1:]) }
	type candidate struct {
		name     string
		distance int
	}
	wanted := lastPart(name)
	tolerance := min(1+len(wanted)/5, 3)
	var near []candidate
	for _, d := range slices.Concat(lists...) {
		have, distance := lastPart(d.path), tolerance+1
		if len(wanted) <= longest && max(len(have)-len(wanted), len(wanted)-len(have)) <= tolerance {
			distance = min(editDistance(wanted, have), distance)
		}
		if distance <= tolerance || len(wanted) > 3 && strings.Contains(have, wanted) {
			near = append(near, candidate{d.name(), distance})
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	names := []string{}
	for _, c := range near[:min(len(near), shown)] {
		if c.distance == near[0].distance {
			names = append(names, c.name)
		}
	}
	return names
}

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func editDistance(a, b string) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(row[j], previous[j+1], previous[j]) + 1
			if a[i] == b[j] {
				row[j+1] = previous[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
