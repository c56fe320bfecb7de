package dump

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A builder gathers what the metadata and the symbols say of each declaration.
type builder struct {
	image   *image.Image
	catalog *metadata.Catalog

	modules    map[string]*module
	byContext  map[*metadata.Context]*declaration
	byPath     map[string]*declaration // as symbols spell them
	extensions map[extensionKey]*declaration
	opaque     map[string]*metadata.Context // by the declaration that returns it
	names      map[*demangle.Node]string

	importedModules func() map[string]bool
	text            atomic.Int64
}

type module struct {
	scope        source.Scope
	declarations []*declaration
	globals      declaration
	hasRecords   bool
}

// A declaration is a Declaration while it is gathered.
type declaration struct {
	Declaration
	context *metadata.Context // of the type or protocol, if this image has it
	tree    *demangle.Node
	scope   source.Scope
	sortKey string
	repeats int // each module that uses a C type lists it again

	// What the context gives, or for an old program, its reflection data and symbols.
	superclass *demangle.Node
	stored     []metadata.Field
	params     []metadata.Param // its own

	inherits     []string // beyond what the context and the conformances give
	where        []string // of an extension
	conformances []*metadata.Conformance
	nested       []*declaration
	members      []*member
	memberByKey  map[memberKey]*member
	memberBySlot map[int]*member

	attribute     string   // @objc, where that is known
	objcProtocols []string // that it adopts
}

// An extensionKey gathers all that source could have put in one extension.
type extensionKey struct {
	module   string
	extended *declaration // nil if it is in another image
	path     string       // then
	where    string
}

func newBuilder(img *image.Image, catalog *metadata.Catalog) *builder {
	b := &builder{
		image: img, catalog: catalog,
		modules:    map[string]*module{},
		byContext:  make(map[*metadata.Context]*declaration, len(catalog.Types)),
		byPath:     make(map[string]*declaration, len(catalog.Types)),
		extensions: map[extensionKey]*declaration{},
		opaque:     map[string]*metadata.Context{},
		names:      map[*demangle.Node]string{},
	}
	b.importedModules = sync.OnceValue(b.findImportedModules)
	return b
}

// spend counts text against MaxText.
func (b *builder) spend(text string) string {
	if b.text.Add(int64(len(text))) > MaxText {
		return ""
	}
	return text
}

func (b *builder) exhausted() bool { return b.text.Load() > MaxText }

// name returns a type as swift-demangle prints it.
func (b *builder) name(tree *demangle.Node) string {
	tree = metadata.Unwrap(tree)
	name, ok := b.names[tree]
	if !ok && !b.exhausted() {
		name = tree.String()
		b.names[tree] = name
	}
	return b.spend(name)
}

func (b *builder) module(name string) *module {
	m := b.modules[name]
	if m == nil {
		m = &module{scope: source.Scope{Module: name, Declared: map[string]int{}}}
		b.modules[name] = m
	}
	return m
}

// addTypes makes a declaration for each type and protocol, and nests them.
func (b *builder) addTypes() {
	var added []*declaration
	for _, c := range slices.Concat(b.catalog.Types, b.catalog.Protocols) {
		if d := b.byContext[c]; d != nil {
			d.repeats++
		} else if !b.exhausted() {
			added = append(added, b.declare(c))
		}
	}
	for _, d := range added {
		scope := d.context.Scope()
		switch parent := b.byContext[scope]; {
		case parent != nil:
			parent.nested = append(parent.nested, d)
		case scope.Kind == metadata.KindModule:
			b.modules[d.Module].declarations = append(b.modules[d.Module].declarations, d)
		default:
			extended := scope.Tree
			if extended.Kind == demangle.Extension {
				extended = extended.Child(1)
			}
			parent = b.extension(d.Module, b.declarationOf(extended), extended, scope.Requirements)
			parent.nested = append(parent.nested, d)
		}
	}
	b.addLegacyTypes()
}

func (b *builder) declare(c *metadata.Context) *declaration {
	m := b.module(c.Module())
	m.hasRecords = true
	m.scope.Declared[c.Name]++
	d := &declaration{
		Declaration: Declaration{
			Name: b.name(c.Tree), Kind: c.Kind.String(), Module: m.scope.Module,
			Address: optional.Of(c.Address), Private: c.IsPrivate(),
		},
		context: c, tree: c.Tree, scope: m.scopeIn(c.Tree, c), sortKey: b.spend(metadata.Path(c.Tree)),
	}
	d.generics = genericNames(&d.scope)
	if t := c.Nominal; t != nil {
		d.stored, d.params = t.Fields, c.Params[min(len(c.Scope().Params), len(c.Params)):]
		if t.Class != nil {
			d.superclass = t.Class.Superclass
			if t.Class.IsActor {
				d.Kind = Actor
			}
		}
	}
	if c.IsLocal() {
		d.Note = "local to a function"
	}
	// In an object file, the enclosing type's descriptor may be in another object.
	if len(d.params) > 0 && c.Scope().Address == 0 {
		d.addNote("some of these generic parameters may be the enclosing type's")
	}
	b.byContext[c] = d
	if !c.IsPrivate() {
		b.byPath[d.sortKey] = d
	}
	return d
}

// scopeIn returns the scope inside a type or a protocol, whose context is nil if
// it is in another image.
func (m *module) scopeIn(tree *demangle.Node, c *metadata.Context) source.Scope {
	scope := m.scope
	scope.Params = source.ParamNames(tree)
	if c != nil {
		scope.Generics = c.Params
	}
	return scope
}

// genericNames spells the generic parameters in scope, so that an excerpt does not link them.
func genericNames(scope *source.Scope) []string {
	const most = 256
	spelled := slices.Clip(scope.Params)
	for _, param := range scope.Generics[:min(len(scope.Generics), most)] {
		spelled = append(spelled, scope.Type(param.Type()))
	}
	return spelled
}

// declarationOf returns the declaration that a type in the metadata names, or nil.
func (b *builder) declarationOf(tree *demangle.Node) *declaration {
	return b.byContext[b.catalog.Declaration(tree)]
}

// extension returns where a module's additions to a type go, given their
// requirements. That is the type itself, if source could have put them there.
// The type's declaration is nil if it is in another image.
func (b *builder) extension(module string, extended *declaration, tree *demangle.Node, requirements []*demangle.Node) *declaration {
	m := b.module(module)
	key := extensionKey{module: module, extended: extended}
	var context *metadata.Context
	if extended != nil {
		context, tree = extended.context, extended.tree
	} else {
		tree = metadata.Unbound(tree)
		key.path = b.spend(metadata.Path(tree))
	}
	scope := m.scopeIn(tree, context)
	where := b.addedRequirements(&scope, requirements, context)
	if extended != nil && extended.Module == module && extended.Kind != Protocol && len(where) == 0 {
		return extended
	}
	key.where = strings.Join(where, ", ")
	d := b.extensions[key]
	if d == nil {
		d = &declaration{
			Declaration: Declaration{Name: b.name(tree), Kind: Extension, Module: module},
			tree:        tree, scope: scope, where: where, sortKey: b.spend(metadata.Path(tree)),
		}
		d.generics = genericNames(&scope)
		if extended != nil {
			d.Extended = &extended.Declaration
		}
		b.extensions[key] = d
		m.declarations = append(m.declarations, d)
	}
	return d
}

// addedRequirements spells the requirements that outer, which may be nil, does
// not have already.
func (b *builder) addedRequirements(scope *source.Scope, requirements []*demangle.Node, outer *metadata.Context) []string {
	if len(requirements) == 0 {
		return nil
	}
	known := map[string]bool{}
	if outer != nil {
		for _, requirement := range outer.Requirements {
			known[b.spend(scope.Requirement(requirement))] = true
		}
	}
	var added []string
	for _, requirement := range requirements {
		if b.exhausted() {
			break
		}
		if text := b.spend(scope.Requirement(requirement)); !known[text] {
			added = append(added, text)
		}
	}
	return added
}
