package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/objc/ctype"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// These keep the work on a crafted file linear.
const (
	maxAdopted = 64 // protocols of one declaration
	maxFolded  = 64 // members that share one thunk
)

// A thunk is the function by which Objective-C calls a Swift member.
type thunk struct {
	address memory.Address
	setter  bool
}

// A thunkKey finds the members of one declaration that have a thunk at an address.
type thunkKey struct {
	home   *declaration
	static bool
	thunk
}

// An objcLinker moves what Swift has shown to Objective-C into Swift's declarations.
type objcLinker struct {
	*builder
	objc    *objcBuilder
	speller objcSpeller // apart from that of the headers, which need none of its types
	members map[thunkKey][]*member
	homes   map[memory.Address]*declaration // of each thunk
}

// linkObjC gives Swift's members their selectors, and marks the classes,
// categories and protocols that the Swift view thereby covers.
func (b *builder) linkObjC(catalog *objc.Catalog) *objcBuilder {
	l := objcLinker{
		builder: b, objc: newObjCBuilder(b.image, catalog, b.catalog.Reader),
		members: map[thunkKey][]*member{}, homes: map[memory.Address]*declaration{},
	}
	for _, m := range b.modules {
		l.indexThunks(m.declarations)
	}
	for _, e := range l.objc.entries {
		if d := l.declarationFor(e); d != nil {
			e.inSwiftView, e.IsSwift, e.module = true, true, d.Module
			l.link(d, e)
		}
	}
	l.objc.text = l.speller.text
	return l.objc
}

func (l *objcLinker) indexThunks(list []*declaration) {
	for _, d := range list {
		for _, m := range d.members {
			for _, t := range m.thunks {
				key := thunkKey{d, m.static, t}
				l.members[key] = append(l.members[key], m)
				l.homes[t.address] = d
			}
		}
		l.indexThunks(d.nested)
	}
}

// declarationFor returns the Swift declaration that e comes from, or nil.
func (l *objcLinker) declarationFor(e *objcEntry) *declaration {
	switch {
	case e.Kind == Category:
		return l.extensionFor(e)
	case e.tree == nil:
		return nil
	case e.Kind == Class:
		if d := l.byContext[l.objc.contextOf(e.class)]; d != nil {
			return d
		}
	}
	return l.declarationNamed(e.tree)
}

// extensionFor returns where the members of a category go, if Swift made it.
// Swift calls one after its module, with a number if the class has several.
func (l *objcLinker) extensionFor(e *objcEntry) *declaration {
	module := e.Name
	if l.modules[module] == nil {
		module = strings.TrimRight(module, "0123456789")
	}
	hasThunk := false
	for _, m := range e.members.AllMethods() {
		if home := l.homes[m.Impl]; home != nil && l.modules[module] == nil {
			module = home.Module // it was named with @objc(Name)
		}
		hasThunk = hasThunk || l.homes[m.Impl] != nil
	}
	hasMethods := len(e.members.Methods)+len(e.members.ClassMethods) > 0
	if l.modules[module] == nil || e.Class == "" || hasMethods && !hasThunk && len(l.homes) > 0 {
		return nil
	}
	if class := l.objc.classes[e.base.Name]; class != nil && class.inSwiftView {
		return l.extension(module, l.declarationFor(class), class.tree, nil)
	}
	tree := e.tree
	if tree == nil {
		tree = &demangle.Node{Kind: demangle.Class, Children: []*demangle.Node{
			{Kind: demangle.Module, Text: metadata.ForeignModule}, {Kind: demangle.Identifier, Text: e.Class},
		}}
	}
	return l.extension(module, nil, tree, nil)
}

func (l *objcLinker) link(d *declaration, e *objcEntry) {
	switch {
	case e.Kind == Protocol:
		d.attribute, d.Note = "@objc ", ""
	case e.Kind == Class && !demangle.IsMangled(e.Name) && ctype.IsIdentifier(e.Name):
		d.attribute = "@objc(" + e.Name + ") "
	}
	for _, name := range e.Protocols {
		if tree := objc.SwiftName(name); tree != nil {
			name = d.scope.Type(tree)
		} else {
			name = source.TypeIdentifier(name)
		}
		if len(d.objcProtocols) < maxAdopted && !slices.Contains(d.objcProtocols, name) {
			d.objcProtocols = append(d.objcProtocols, l.spend(name))
		}
	}
	required := l.objc.requirements(e)
	for static, method := range e.members.AllMethods() {
		if !l.linkMethod(d, method, static) && ctype.IsSelector(method.Selector) && !l.speller.exhausted() {
			d.Selectors = append(d.Selectors, l.speller.method(method, static, required[methodKey{method.Selector, static}]))
		}
	}
}

// linkMethod gives a selector to the member whose thunk implements it, and
// reports whether there is one.
func (l *objcLinker) linkMethod(d *declaration, method objc.Method, static bool) bool {
	if len(l.members[thunkKey{d, static, thunk{method.Impl, true}}]) > 0 && strings.HasPrefix(method.Selector, "set") {
		return true
	}
	candidates := l.members[thunkKey{d, static, thunk{method.Impl, false}}]
	if len(candidates) > 1 && len(candidates) <= maxFolded { // the linker has folded equal thunks into one
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(m *member) bool {
			base, labels, _ := strings.Cut(m.name, "(")
			return !strings.HasPrefix(method.Selector, base) || strings.Count(labels, ":") != strings.Count(method.Selector, ":")
		})
	}
	if len(candidates) != 1 || candidates[0].selector != "" || !ctype.IsSelector(method.Selector) {
		return false
	}
	candidates[0].selector = method.Selector
	return true
}

// objcAttribute spells the attribute of a member that Objective-C can call.
func (m *member) objcAttribute() string {
	switch {
	case m.thunks == nil:
		return ""
	case m.selector == "" || m.kind == Subscript || m.kind == Property && m.selector == m.name:
		return "@objc "
	}
	return "@objc(" + m.selector + ") "
}

// finishObjC adds the protocols that d adopts through Objective-C, of which Swift
// keeps no record.
func (d *declaration) finishObjC() {
	for _, name := range d.objcProtocols {
		if !slices.Contains(d.inherits, name) {
			d.inherits = append(d.inherits, name)
		}
	}
	sortMethods(d.Selectors)
}
