package layouts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A builder makes one report. It copies all text, which may belong to a library
// that is closed before the report is read.
type builder struct {
	Options
	program *program.Program
	engine  *program.Layouts
	names   *directory

	spelled      map[*demangle.Node]string
	subclasses   map[*metadata.Context][]*metadata.Context
	contextNames map[*metadata.Context]string
	slots        map[*metadata.Context][]Slot
	required     map[*metadata.Context]map[string]int
	homes        map[*metadata.Context]*metadata.Catalog
	protocols    map[*demangle.Node]*metadata.Context
	spent        int
}

func newBuilder(p *program.Program, engine *program.Layouts, opts Options) *builder {
	names := newDirectory(p.Swift(), catalogsOf(p, engine), engine.Engine, engine.Frozen)
	shared := builder{Options: opts, program: p, engine: engine, names: names}
	b := shared.fork()
	b.findSubclasses()
	return b
}

// fork returns a builder with empty caches, which another goroutine may use.
func (b *builder) fork() *builder {
	return &builder{
		Options: b.Options, program: b.program, engine: b.engine, names: b.names,
		spelled:      map[*demangle.Node]string{},
		contextNames: map[*metadata.Context]string{},
		slots:        map[*metadata.Context][]Slot{},
		required:     map[*metadata.Context]map[string]int{},
		homes:        map[*metadata.Context]*metadata.Catalog{},
		protocols:    map[*demangle.Node]*metadata.Context{},
	}
}

// spend accounts for an entry with so much text, and reports whether it fits.
func (b *builder) spend(text int) bool {
	const perEntry = 128
	b.spent += perEntry + text
	return b.spent <= MaxText
}

func (b *builder) report() (*Report, error) {
	r := newReport(b.program.Image)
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
		r.rank(b.Order, b.Limit)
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
