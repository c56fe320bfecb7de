package image

import (
	"bytes"

	"github.com/bonnet/bonnet/memory"
)

// A nameBudget is the number of bytes that a table's names may still add up to.
// Names share bytes, so a small hostile table could otherwise spell gigabytes.
type nameBudget int

// maxNameSharing is how many times its own size a table's names may add up to.
const maxNameSharing = 64

func budgetFor(table []byte) nameBudget {
	return nameBudget(maxNameSharing*len(table) + memory.MaxString)
}

func (b *nameBudget) spend(n int) bool {
	*b -= nameBudget(n)
	return *b >= 0
}

// A stringTable hands out NUL-terminated names, for one pass over their users.
type stringTable struct {
	data   []byte
	budget nameBudget
}

func newStringTable(data []byte) *stringTable { return &stringTable{data, budgetFor(data)} }

// at returns the borrowed name at offset, and reports whether there is one.
func (t *stringTable) at(offset uint64) (string, bool) {
	if t.budget < 0 {
		return "", false
	}
	rest := tail(t.data, offset)
	length := bytes.IndexByte(rest, 0)
	if length < 0 {
		t.budget.spend(len(rest))
		return "", false
	}
	return memory.String(rest[:length]), t.budget.spend(length)
}
