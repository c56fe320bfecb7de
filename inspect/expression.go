package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// resolveAddress reads the address that expression starts with, and returns the rest.
func (q *Query) resolveAddress(expression string) (path string, _ error) {
	end := strings.IndexAny(expression+".", ".[")
	n, err := strconv.ParseUint(expression[:end], 0, 64)
	if q.name, q.address = expression[:end], memory.Address(n); err != nil {
		return "", fmt.Errorf("%.200q is not an address", q.name)
	}
	return expression[end:], nil
}

func ambiguous[T any](written string, found []T, name func(T) string) error {
	return value.Missing("%q is ambiguous; it could be:%s", written, list(found, name))
}

// list gives the first names in order, each on a line of its own.
func list[T any](items []T, name func(T) string) string {
	const shown = 20
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	if slices.Sort(names); len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	return "\n  " + strings.Join(names, "\n  ")
}
