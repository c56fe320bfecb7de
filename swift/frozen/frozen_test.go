package frozen

import (
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/source"
)

func TestEveryEntryReads(t *testing.T) {
	checkEntries(t, Linux())
	checkEntries(t, Apple())
}

func checkEntries(t *testing.T, table *Table) {
	t.Helper()
	for path := range table.Paths() {
		c := table.Lookup(path)
		if !strings.HasPrefix(path, c.Module()+".") || strings.Contains(c.Module(), ".") {
			t.Errorf("%s: the type around it has no entry", path)
		}
		if c.Nominal == nil {
			continue
		}
		for _, f := range c.Nominal.Fields {
			if f.Type != nil && source.Unknown(f.Type) != "" {
				t.Errorf("%s.%s: %s", path, f.Name, source.Unknown(f.Type))
			}
		}
		for _, e := range table.entries()[path] {
			for clause := range e.members() {
				if name, _, ok := strings.Cut(clause, " = "); ok {
					if reason := source.Unknown(table.AssociatedType(c.Tree, name)); reason != "" {
						t.Errorf("%s: %s: %s", path, clause, reason)
					}
				}
			}
		}
	}
}
