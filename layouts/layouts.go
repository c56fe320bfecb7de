package layouts

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// MaxText is about the most text that a report holds. Types share their parts, so
// a small file could otherwise ask for any amount.
const MaxText = 512 << 20

// ErrLegacy refuses a program from before Swift's ABI was stable.
var ErrLegacy = errors.New("it was built by Swift 4 or earlier, whose layouts follow other rules; dump lists its declarations")

// An Order ranks types: the greatest first, or by name.
type Order string

// The orders.
const (
	BySize       Order = "size"
	ByPadding    Order = "padding"
	ByReferences Order = "references"
	ByName       Order = "name"
)

// Orders returns all the orders.
func Orders() []Order { return []Order{BySize, ByPadding, ByReferences, ByName} }

// Options say what to report. The zero value gives all the program's types, by size.
type Options struct {
	// Types are names or type expressions. If there are any, they alone are reported,
	// and Modules, Order and Limit do not apply.
	Types []string

	Modules []string
	Order   Order
	Limit   int // 0 for none

	Expand bool // list the fields of fields
	Brief  bool // leave out fields, cases, vtables and witness tables

	Search program.Search
}

// Describe reports the layouts of p's types. The report borrows from p.
func Describe(p *program.Program, opts Options) (r *Report, err error) {
	err = memory.Guard(func() error {
		if p.IsHaskell() {
			r = describeHaskell(p, opts)
		}
		return nil
	})
	if r != nil || err != nil {
		return r, err
	}
	engine := p.Layouts(opts.Search)
	defer func() { err = errors.Join(err, engine.Close()) }()
	if len(opts.Types) == 0 {
		engine.Preload()
	}
	err = memory.Guard(func() error {
		if p.Swift().Legacy() != nil {
			return fmt.Errorf("%s: %w", p.Image.Path, ErrLegacy)
		}
		r, err = newBuilder(p, engine, opts).report()
		return err
	})
	return r, err
}

// A builder makes one report. It copies all text, which may be a library's, and so
// outlive it.
type builder struct {
	Options
	program *program.Program
	engine  *program.Layouts
	names   *directory

	spelled    map[*demangle.Node]string
	subclasses map[*metadata.Context][]*metadata.Context
	classNames map[*metadata.Context]string
	slots      map[*metadata.Context][]Slot
	required   map[*metadata.Context]map[string]int
	homes      map[*metadata.Context]*metadata.Catalog
	protocols  map[*demangle.Node]*metadata.Context
	spent      int
}

func newBuilder(p *program.Program, engine *program.Layouts, opts Options) *builder {
	shared := builder{Options: opts, program: p, engine: engine, names: newDirectory(p.Swift(), catalogsOf(p, engine), engine.Engine, engine.Frozen)}
	b := shared.fork()
	b.findSubclasses()
	return b
}

// fork returns a builder with empty caches, which another goroutine may use.
func (b *builder) fork() *builder {
	return &builder{
		Options: b.Options, program: b.program, engine: b.engine, names: b.names,
		spelled: map[*demangle.Node]string{}, classNames: map[*metadata.Context]string{}, slots: map[*metadata.Context][]Slot{},
		required: map[*metadata.Context]map[string]int{}, homes: map[*metadata.Context]*metadata.Catalog{},
		protocols: map[*demangle.Node]*metadata.Context{},
	}
}

// spend accounts for an entry with so much text, and reports whether it fits.
func (b *builder) spend(text int) bool {
	const perEntry = 128
	b.spent += perEntry + text
	return b.spent <= MaxText
}

func (b *builder) report() (*Report, error) {
	img := b.program.Image
	r := &Report{File: img.Path, Arch: img.Slice, Unresolved: []*NameError{}, Notes: []string{}}
	types, err := b.namedTypes(r)
	if err != nil {
		return nil, err
	}
	if len(b.Types) == 0 {
		types = b.ownTypes(r)
	}
	if r.Layouts, err = b.describeAll(types); err != nil {
		return nil, err
	}
	if len(b.Types) == 0 {
		slices.SortFunc(r.Layouts, b.Order.compare)
		r.Summary = summarise(r.Layouts, b.Limit)
		r.Layouts = r.Layouts[:len(r.Layouts)-r.Summary.Rest.Types]
	}
	b.noteMissingLibraries(r)
	r.Problems = b.program.Problems()
	return r, nil
}

// namedTypes returns the types that were asked for, and lists the unresolved in r.
func (b *builder) namedTypes(r *Report) (types []*demangle.Node, _ error) {
	for _, text := range b.Types {
		t, err := b.names.parse(text)
		if unresolved, ok := errors.AsType[*NameError](err); ok {
			r.Unresolved = append(r.Unresolved, unresolved)
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the type %.200q: %w", text, err)
		} else {
			types = append(types, t)
		}
	}
	r.Notes = append(r.Notes, b.names.notes...)
	return types, nil
}

// ownTypes returns the types of the chosen modules, or notes in r why there are none.
func (b *builder) ownTypes(r *Report) (types []*demangle.Node) {
	modules := map[string]bool{}
	for _, d := range b.names.own {
		if d.context.Nominal == nil {
			continue
		}
		module := d.context.Module()
		if modules[module] = true; len(b.Modules) == 0 || slices.Contains(b.Modules, module) {
			types = append(types, b.engine.Generic(d.context))
		}
	}
	switch {
	case len(types) > 0:
	case len(modules) > 0:
		r.Notes = append(r.Notes, fmt.Sprintf("No such module. The file has %q.", slices.Sorted(maps.Keys(modules))))
	case b.program.Image.Kind == image.DebugFile:
		r.Notes = append(r.Notes, "This is a debug file, which holds no metadata. Give the program itself.")
	default:
		r.Notes = append(r.Notes, "The file declares no Swift types.")
	}
	return types
}

func (o Order) compare(a, b *Layout) int {
	order := 0
	switch o {
	case ByName:
		return cmp.Compare(a.Name, b.Name)
	case ByPadding:
		order = descending(a.Padding, b.Padding)
	case ByReferences:
		order = descending(a.References, b.References)
	}
	return cmp.Or(order, descending(a.Footprint(), b.Footprint()), cmp.Compare(a.Name, b.Name))
}

// descending puts the greater figure first, and an unknown one last.
func descending[N cmp.Ordered](a, b *N) int {
	switch {
	case a != nil && b != nil:
		return cmp.Compare(*b, *a)
	case a != nil:
		return -1
	case b != nil:
		return 1
	}
	return 0
}

func summarise(ranked []*Layout, limit int) *Summary {
	s := &Summary{Types: len(ranked), CouldBeFinal: []string{}}
	for i, l := range ranked {
		if l.Footprint() != nil {
			s.Known++
		} else if l.Generic {
			s.Generic++
		}
		if l.Reordered != nil {
			s.Reorderable++
		}
		if l.Class != nil && orZero(l.CouldBeFinal) {
			s.CouldBeFinal = append(s.CouldBeFinal, l.Name)
		}
		if limit > 0 && i >= limit {
			s.Rest.Types++
			s.Rest.Size += orZero(l.Footprint())
			s.Rest.Padding += orZero(l.Padding)
			s.Rest.References += orZero(l.References)
		}
	}
	slices.Sort(s.CouldBeFinal)
	return s
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// noteMissingLibraries says what could be done about answers that are incomplete.
func (b *builder) noteMissingLibraries(r *Report) {
	incomplete := len(r.Unresolved) > 0 || r.Summary != nil && r.Summary.Known+r.Summary.Generic < r.Summary.Types ||
		slices.ContainsFunc(r.Layouts, func(l *Layout) bool { return (l.Unknown != "" || l.Partial != "") && !l.Generic })
	var missing []string
	for _, library := range b.engine.Libraries() {
		if library.Program == nil && !errors.Is(library.Err, program.ErrSharedCache) {
			missing = append(missing, strings.Clone(library.Name))
		}
	}
	if !incomplete || len(missing) == 0 {
		return
	}
	if shown := 3; len(missing) > shown+1 {
		missing = append(missing[:shown], fmt.Sprintf("and %d more", len(missing)-shown))
	}
	r.Notes = append(r.Notes, "Libraries not found: "+strings.Join(missing, ", ")+". -L or --sysroot says where they are.")
}

// catalogOf returns the records of the image that declares c, or nil.
func (b *builder) catalogOf(c *metadata.Context) *metadata.Catalog {
	home, seen := b.homes[c]
	if seen {
		return home
	}
	for catalog := range b.names.catalogs {
		if catalog.Declaration(c.Tree) == c {
			home = catalog
			break
		}
	}
	b.homes[c] = home
	return home
}

// declarationOf returns the declaration of a nominal type, or nil.
func declarationOf(engine *layout.Engine, t *demangle.Node) *metadata.Context {
	if !metadata.IsDeclaration(metadata.Unbound(t)) {
		return nil
	}
	return engine.Declaration(t)
}
