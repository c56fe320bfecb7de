package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/size"
)

// A renaming is a module that the two builds know by different names, as happens
// whenever swiftc is left to name a module after its output. The zero value is none.
type renaming struct{ from, to string }

// findRenaming looks for a single module that went and a single one that came, which
// holds most of the first one's types and functions.
func findRenaming(older, newer *sizes) renaming {
	went, came := older.modulesMissingFrom(newer), newer.modulesMissingFrom(older)
	if len(went) != 1 || len(came) != 1 {
		return renaming{}
	}
	r := renaming{went[0], came[0]}
	balance := 0
	for owner := range older.owners {
		if name := r.apply(owner.name); name == owner.name {
			continue
		} else if _, kept := newer.owners[sizeOwner{owner.key, name}]; kept {
			balance++
		} else {
			balance--
		}
	}
	if balance < 0 {
		return renaming{}
	}
	return r
}

func (s *sizes) modulesMissingFrom(other *sizes) (modules []string) {
	for owner := range s.owners {
		if owner.key != size.ByModule || strings.HasPrefix(owner.name, "[") {
			continue
		}
		if _, shared := other.owners[owner]; !shared {
			modules = append(modules, owner.name)
		}
	}
	return modules
}

// apply renames the module wherever it qualifies a name, or is that of an extension or a conformance.
func (r renaming) apply(name string) string {
	if r.from == "" || !strings.Contains(name, r.from) {
		return name
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(name, r.from)
		if out.WriteString(before); !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(out.String())
		starts := last != '.' && last != '_' && !unicode.IsLetter(last) && !unicode.IsDigit(last)
		if starts && strings.HasPrefix(after, ".") || strings.HasSuffix(before, " in ") && (after == "" || after[0] == ')') {
			out.WriteString(r.to)
		} else {
			out.WriteString(r.from)
		}
		name = after
	}
}

// applyTo gives the old build the new one's names. Its exports stay as they are,
// since callers would miss them.
func (r renaming) applyTo(b *build) {
	b.costs.renaming = r
	b.costs.units = rekeyed(b.costs.units, r.unitName)
	for name, u := range b.costs.units {
		u.unitName = name
	}
	// No section spells the module more often than there are symbols.
	b.sizes.nameBytes = magnitude(int64(len(r.to)-len(r.from))) * int64(b.sizes.symbols)
	b.sizes.owners = rekeyed(b.sizes.owners, func(o sizeOwner) sizeOwner {
		if o == (sizeOwner{size.ByModule, r.from}) {
			return sizeOwner{o.key, r.to}
		}
		return sizeOwner{o.key, r.apply(o.name)}
	})
	for _, t := range b.shape.types {
		t.name = r.apply(t.name)
		for i := range t.parts {
			t.parts[i].storage = r.apply(t.parts[i].storage)
		}
		for i := range t.slots {
			t.slots[i].key = r.apply(t.slots[i].key)
		}
		for i := range t.ancestors {
			t.ancestors[i] = r.apply(t.ancestors[i])
		}
	}
	declared := b.shape.declarations
	for _, d := range declared.list {
		d.subject, d.owner, d.detail = r.apply(d.subject), r.apply(d.owner), r.apply(d.detail)
	}
	declared.types = rekeyed(declared.types, r.apply)
	declared.blind = rekeyed(declared.blind, func(s blindSpot) blindSpot { return blindSpot{r.apply(s.owner), s.evidence} })
}

func (r renaming) unitName(n unitName) unitName {
	return unitName{r.apply(n.declaration), r.apply(n.specialisation)}
}

func rekeyed[K comparable, V any](m map[K]V, rekey func(K) K) map[K]V {
	out := make(map[K]V, len(m))
	for key, value := range m {
		out[rekey(key)] = value
	}
	return out
}
