package metadata

import (
	"cmp"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Name is a symbol that the metadata gives back to a stripped image. Its Tree
// is that of the symbol that the compiler wrote, as far as that can be known:
// a method whose name is gone is called by its slot, as in "App.Node.(slot 3)".
type Name struct {
	Address memory.Address
	Tree    *demangle.Node
}

// Names returns a name for each descriptor, metadata, accessor, vtable entry and
// witness. An address has several if the linker merged identical functions.
func (c *Catalog) Names() []Name {
	n := namer{Catalog: c}
	for _, t := range c.Types {
		n.nameType(t)
	}
	for _, p := range c.Protocols {
		n.add(p.Address, node(demangle.ProtocolDescriptor, typeNode(p.Tree)))
		n.nameMethods(p)
	}
	for _, conformance := range c.Conformances {
		n.nameConformance(conformance)
	}
	return n.names
}

type namer struct {
	*Catalog
	names []Name
}

func (n *namer) add(addr memory.Address, parts ...*demangle.Node) {
	if addr != 0 {
		n.names = append(n.names, Name{addr, node(demangle.Global, parts...)})
	}
}

// addFunction names a function, and the record through which it is reached if it has one.
func (n *namer) addFunction(addr memory.Address, m Method, function *demangle.Node) {
	if addr != 0 && m.ImplIsRecord {
		record := demangle.CoroFunctionPointer
		if m.IsAsync {
			record = demangle.AsyncFunctionPointer
		}
		n.add(addr, node(record), function)
		cur := n.at(addr)
		addr = cur.relative()
	}
	n.add(addr, function)
}

func (n *namer) nameType(t *Context) {
	self := typeNode(t.Tree)
	n.add(t.Address, node(demangle.NominalTypeDescriptor, self))
	n.add(t.Nominal.Accessor, node(demangle.TypeMetadataAccessFunction, self))
	n.add(t.Nominal.Completion, node(demangle.TypeMetadataCompletionFunction, self))
	n.add(t.Nominal.FieldDescriptor, node(demangle.ReflectionMetadataFieldDescriptor, self))
	metadata := n.Metadata(t)
	n.add(metadata, node(demangle.TypeMetadata, self))
	if t.Nominal.Class == nil {
		return
	}
	if metadata != 0 {
		const destructorOffset = -2 * memory.WordSize
		if p, err := n.mem.Pointer(metadata.Add(destructorOffset)); err == nil && !p.IsImport() {
			n.add(p.Address, node(demangle.Deallocator, t.Tree))
		}
	}
	n.nameMethods(t)
	for _, override := range t.Nominal.Class.Overrides {
		n.nameOverride(t, override)
	}
}

// nameMethods names the method descriptors of a class or a protocol, and the
// functions in a class's own slots.
func (n *namer) nameMethods(c *Context) {
	for slot, m := range c.Methods() {
		if !m.Kind.IsFunction() {
			continue
		}
		method := n.method(c, slot)
		n.add(m.Address, node(demangle.MethodDescriptor, method))
		if c.Kind == KindClass {
			n.addFunction(m.Impl, m, method)
		}
	}
}

func (n *namer) nameOverride(class *Context, override Override) {
	base := override.Class.Context
	if slot, ok := base.Slot(override.Method); ok {
		m := base.Methods()[slot]
		n.addFunction(override.Impl, m, unnamedMethod(class, m, "override of "+describe(n.method(base, slot))))
	} else if entity, m := n.ImportedMethod(override.Method.Symbol); entity != nil {
		n.addFunction(override.Impl, m, unnamedMethod(class, m, "override of "+describe(entity)))
	}
}

func (n *namer) nameConformance(c *Conformance) {
	module := cmp.Or(c.Module, "(unknown module)")
	conformer := c.Type.Type
	if t := c.Type.Context; t != nil && len(t.Params) > 0 {
		conformer = typeNode(t.Bind(t.ParamTypes()))
	}
	conformance := node(demangle.ProtocolConformance, conformer, c.Protocol.Type, moduleNode(module))
	n.add(c.Address, node(demangle.ProtocolConformanceDescriptor, conformance))
	if c.IsInstantiated && len(Arguments(conformer)) > 0 {
		n.add(c.Table, node(demangle.ProtocolWitnessTablePattern, conformance))
	} else {
		n.add(c.Table, node(demangle.ProtocolWitnessTable, conformance))
	}
	for _, w := range n.Witnesses(c) {
		switch {
		case w.Impl.IsImport():
		case w.Slot >= 0:
			if m := c.Protocol.Context.Methods()[w.Slot]; m.Kind.IsFunction() {
				requirement := n.method(c.Protocol.Context, w.Slot)
				n.addFunction(w.Impl.Address, m, node(demangle.ProtocolWitness, conformance, requirement))
			}
		case w.Requirement.Kind == demangle.MethodDescriptor:
			requirement := w.Requirement.Child(0)
			n.addFunction(w.Impl.Address, MethodOf(requirement), node(demangle.ProtocolWitness, conformance, requirement))
		}
	}
}

// method returns the entity in one of c's slots.
func (n *namer) method(c *Context, slot int) *demangle.Node {
	member, _ := n.Member(c, slot)
	return member
}

// unnamedMethod returns a method of c that has a description for a name, and no type.
func unnamedMethod(c *Context, m Method, description string) *demangle.Node {
	method := node(demangle.Function, c.Tree, identifier("("+description+")"))
	if !m.IsInstance && m.Kind != Initializer {
		return node(demangle.Static, method)
	}
	return method
}

func describe(entity *demangle.Node) string {
	text, _ := demangle.Options{Simplified: true}.Append(nil, entity) // an entity that was parsed prints
	return string(text)
}
