// Package frozen declares the types of Swift's standard library and of Apple's
// SDKs, for programs whose libraries are not on disk. A frozen type has the same
// stored properties in every release, so one table serves for all. Of the others,
// which are resilient, it has only the names.
package frozen

//go:generate go run ./internal/generate stdlib.txt

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

var (
	//go:embed stdlib.txt
	stdlib string

	//go:embed additions.txt
	additions string

	//go:embed apple.txt
	apple string
)

// A Table holds the declarations of one platform. It reads each when it is first
// asked for, and is safe for concurrent use.
type Table struct {
	// entries are by path. Where a type has several, the last declares it, and all
	// give it associated types.
	entries func() map[string][]entry

	mu       sync.Mutex
	declared map[string]*metadata.Context
}

// Linux returns a table of the standard library as it is built for Linux.
func Linux() *Table { return newTable(stdlib, additions) }

// Apple returns a table of the standard library as it is built for Apple's
// platforms, with the commonest types of their frameworks.
func Apple() *Table { return newTable(stdlib, additions, apple) }

func newTable(texts ...string) *Table {
	return &Table{
		declared: map[string]*metadata.Context{},
		entries: sync.OnceValue(func() map[string][]entry {
			entries := map[string][]entry{}
			for _, text := range texts {
				for line := range strings.Lines(text) {
					if path, rest, ok := strings.Cut(line, " "); ok && path != "#" {
						entries[path] = append(entries[path], entry(strings.TrimSpace(rest)))
					}
				}
			}
			return entries
		}),
	}
}

// Paths yields the name of each type and protocol, in order, as [metadata.Path]
// spells it: "Swift.Int", "Swift.String.Index".
func (t *Table) Paths() iter.Seq[string] { return slices.Values(slices.Sorted(maps.Keys(t.entries()))) }

// Lookup returns the type or protocol that has one of the [Table.Paths], or nil.
func (t *Table) Lookup(path string) *metadata.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lookup(path)
}

func (t *Table) lookup(path string) *metadata.Context {
	entries := t.entries()[path]
	if c := t.declared[path]; c != nil || entries == nil {
		return c
	}
	dot := strings.LastIndexByte(path, '.')
	scope, name := path[:dot], path[dot+1:]
	parent := t.lookup(scope)
	if c := t.declared[path]; c != nil { // a member of its parent mentions it
		return c
	}
	if parent == nil {
		parent = &metadata.Context{
			Kind: metadata.KindModule, Name: scope, Tree: &demangle.Node{Kind: demangle.Module, Text: scope},
		}
	}
	e := entries[len(entries)-1]
	c := e.declare(parent, name)
	t.declared[path] = c // before its members, which may mention it
	for clause := range e.members() {
		t.addMember(c, clause)
	}
	return c
}

// Declaration returns the type or protocol that name names, or nil.
func (t *Table) Declaration(name *demangle.Node) *metadata.Context {
	return t.Lookup(metadata.Path(name))
}

// AssociatedType returns what the conformances of a type give to an associated
// type, in terms of that type's generic parameters, or nil.
func (t *Table) AssociatedType(conformer *demangle.Node, name string) *demangle.Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	path := metadata.Path(conformer)
	for _, e := range t.entries()[path] {
		for clause := range e.members() {
			if text, ok := strings.CutPrefix(clause, name+" = "); ok {
				return t.parseType(text, t.lookup(path))
			}
		}
	}
	return nil
}

// StoredLayout returns nil. Figures depend on the target, so the table has none.
func (*Table) StoredLayout(*demangle.Node) *metadata.StoredLayout { return nil }
