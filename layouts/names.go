package layouts

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

const stdlib = "Swift"

// A declared is a type or a protocol that can be asked for.
type declared struct {
	path    string            // qualified, with no discriminators
	ordinal string            // "#2", if others have the same path
	tree    *demangle.Node    // nil for one in the table of frozen types, which is read on demand
	context *metadata.Context // nil if the program only mentions it
}

func (d declared) name() string { return d.path + d.ordinal }

// A directory finds types by the names that people give them.
type directory struct {
	catalog  *metadata.Catalog
	catalogs iter.Seq[*metadata.Catalog] // that, and then the libraries' so far
	engine   *layout.Engine
	frozen   *frozen.Table
	own      []declared
	ordinals map[*metadata.Context]string
	others   func() []declared
	notes    []string // on the choices that were made
}

func newDirectory(
	catalog *metadata.Catalog, catalogs iter.Seq[*metadata.Catalog], engine *layout.Engine, table *frozen.Table,
) *directory {
	d := &directory{
		catalog: catalog, catalogs: catalogs, engine: engine, frozen: table,
		own: declaredIn(catalog), ordinals: map[*metadata.Context]string{},
	}
	for _, own := range d.own {
		if own.ordinal != "" {
			d.ordinals[own.context] = own.ordinal
		}
	}
	d.others = sync.OnceValue(d.listOthers)
	return d
}

func declaredIn(catalog *metadata.Catalog) []declared {
	names := source.Names(catalog)
	list := make([]declared, len(names))
	for i, n := range names {
		list[i] = declared{path: n.Path, ordinal: n.Ordinal, tree: n.Context.Tree, context: n.Context}
	}
	return list
}

// catalogsOf yields a program's records, then those of the libraries opened so far.
func catalogsOf(p *program.Program, engine *program.Layouts) iter.Seq[*metadata.Catalog] {
	return func(yield func(*metadata.Catalog) bool) {
		if !yield(p.Swift()) {
			return
		}
		for _, library := range engine.Libraries() {
			if library.Program != nil && !yield(library.Program.Swift()) {
				return
			}
		}
	}
}

// listOthers lists what the libraries declare, and then what else the program's
// fields mention: enough to say why its layout is unknown.
func (d *directory) listOthers() (list []declared) {
	seen := map[string]bool{}
	add := func(other declared) {
		if name := other.name(); !seen[name] {
			seen[name], list = true, append(list, other)
		}
	}
	for _, own := range d.own {
		seen[own.path] = true
	}
	for catalog := range d.catalogs {
		if catalog != d.catalog {
			for _, other := range declaredIn(catalog) {
				add(other)
			}
		}
	}
	for path := range d.frozen.Paths() {
		add(declared{path: path})
	}
	mention := func(n *demangle.Node) *demangle.Node {
		if metadata.IsDeclaration(n) {
			add(declared{path: source.PlainPath(n), tree: metadata.Unbound(n)})
		}
		return n
	}
	for _, c := range d.catalog.Types {
		for _, f := range c.Nominal.Fields {
			metadata.Rewrite(f.Type, mention)
		}
		if c.Nominal.Class != nil {
			metadata.Rewrite(c.Nominal.Class.Superclass, mention)
		}
	}
	return list
}

// A fit is how well a name fits a path. Lower is better.
type fit int

const (
	qualified     fit = iota // App.Outer.Inner
	unqualified              // Outer.Inner
	fromStdlibOrC            // the same, where the program's own names would shadow it
	tail                     // Inner
	noFit
)

func fitOf(name, path string) fit {
	module, rest, _ := strings.Cut(path, ".")
	switch {
	case path == name:
		return qualified
	case rest == name && (module == stdlib || module == metadata.ForeignModule):
		return fromStdlibOrC
	case rest == name:
		return unqualified
	case strings.HasSuffix(path, name) && path[len(path)-len(name)-1] == '.':
		return tail
	}
	return noFit
}

// bestFits returns those of list that name fits best, and no worse than limit.
func bestFits(list []declared, name string, limit fit) (best []declared) {
	for _, d := range list {
		if f := fitOf(name, d.path); f < limit {
			best, limit = append(best[:0], d), f
		} else if f == limit {
			best = append(best, d)
		}
	}
	return best
}

// find looks as Swift would: at the program's top level, then the standard
// library's. After those come the program's nested types, then the libraries'.
func (d *directory) find(name string) []declared {
	if found := bestFits(d.own, name, fromStdlibOrC); found != nil {
		note := fmt.Sprintf("%s is taken to be %s, not Swift.%[1]s.", name, found[0].path)
		if len(found) == 1 && fitOf(name, found[0].path) == unqualified && d.frozen.Lookup(stdlib+"."+name) != nil &&
			!slices.Contains(d.notes, note) {
			d.notes = append(d.notes, note)
		}
		return found
	}
	if tree := d.standard(strings.TrimPrefix(name, stdlib+".")); tree != nil {
		return []declared{{tree: tree}}
	}
	if found := bestFits(d.own, name, tail); found != nil {
		return found
	}
	return bestFits(d.others(), name, tail)
}

// standard returns the standard library's declaration of a dotted name, or nil.
func (d *directory) standard(name string) *demangle.Node {
	tree := &demangle.Node{Kind: demangle.Module, Text: stdlib}
	for part := range strings.SplitSeq(name, ".") {
		tree = &demangle.Node{Kind: demangle.Protocol, Children: []*demangle.Node{tree, {Kind: demangle.Identifier, Text: part}}}
	}
	if layout.IsMarker(tree) {
		return tree
	}
	if c := d.engine.Declaration(tree); c != nil {
		return c.Tree
	}
	return nil
}

func (d *directory) resolve(written string) (*demangle.Node, error) {
	name, ordinal := splitName(written)
	found := d.find(name)
	fitting := slices.DeleteFunc(slices.Clone(found), func(f declared) bool { return ordinal != "" && f.ordinal != ordinal })
	switch {
	case len(fitting) == 1 && fitting[0].tree == nil:
		return d.frozen.Lookup(fitting[0].path).Tree, nil
	case len(fitting) == 1:
		return fitting[0].tree, nil
	case len(found) > 0:
		return nil, &NameError{Name: written, Ambiguous: len(fitting) > 1, Candidates: namesOf(found)}
	}
	return nil, &NameError{Name: written, Candidates: resembling(name, d.own, d.others())}
}

// splitName takes off a name's ordinal, and the discriminators that metadata lacks.
func splitName(written string) (name, ordinal string) {
	if i := strings.LastIndexByte(written, '#'); i >= 0 {
		written, ordinal = written[:i], written[i:]
	}
	return source.WithoutDiscriminators(written), ordinal
}

// nameOf returns the name that asks for t, which is spelled as text and declared by c.
func (d *directory) nameOf(text string, t *demangle.Node, c *metadata.Context) string {
	ordinal := d.ordinals[c]
	// A plain name is clearer than "A?", or "(extension in App):Swift.Array<A where ...>.Item".
	if c != nil && strings.ContainsAny(text, "([?") && d.engine.Generic(c).String() == text {
		return source.PlainPath(c.Tree) + ordinal
	}
	if ordinal == "" {
		return text
	}
	if t = metadata.Unwrap(t); metadata.IsBound(t) {
		head := t.Child(0).String()
		return head + ordinal + strings.TrimPrefix(text, head)
	}
	return text + ordinal
}

func namesOf(list []declared) []string {
	names := make([]string, len(list))
	for i, d := range list {
		names[i] = d.name()
	}
	slices.SortStableFunc(names, func(a, b string) int {
		a, _ = splitName(a)
		b, _ = splitName(b)
		return cmp.Compare(a, b)
	})
	return names
}
