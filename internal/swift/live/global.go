package live

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A Global is a stored global or static variable that has a symbol.
type Global struct {
	Name    string // qualified: App.Config.shared
	Symbol  string // mangled
	Display string // demangled in full

	module  *Module
	address memory.Address
	size    uint64
	typ     *demangle.Node
	once    memory.Address // the token of its lazy initialiser, or 0
}

// Globals lists those of the module.
func (m *Module) Globals() ([]*Global, error) {
	symbols, err := m.Image.Symbols()
	var globals []*Global
	tokens := map[string]memory.Address{}
	for _, s := range symbols {
		isToken := strings.HasSuffix(s.Name, "_Wz")
		if !isToken && !strings.HasSuffix(s.Name, "vp") && !strings.HasSuffix(s.Name, "vpZ") {
			continue
		}
		tree, _ := demangle.Parse(s.Name) // one that does not parse has no child below
		entity := tree.Child(0)
		if entity != nil && entity.Kind == demangle.Static {
			entity = entity.Child(0)
		}
		switch {
		case entity.Child(1) == nil:
		case entity.Kind == demangle.GlobalVariableOnceToken:
			for _, name := range entity.Child(1).Children {
				tokens[qualified(entity.Child(0), name)] = s.Address + m.Bias
			}
		case entity.Kind == demangle.Variable:
			globals = append(globals, &Global{
				Name: qualified(entity.Child(0), entity.Child(1)), Symbol: s.Name, Display: tree.String(),
				module: m, address: s.Address + m.Bias, size: s.Size, typ: entity.Find(demangle.Type),
			})
		}
	}
	for _, g := range globals {
		g.once = tokens[g.Name]
	}
	return globals, err
}

// qualified joins names as a person would, with no mention of what is private.
func qualified(context, name *demangle.Node) string {
	text, _ := source.Name(name)
	text = "." + strings.Trim(text, "`")
	if context = metadata.Unbound(context); context != nil && context.Kind == demangle.Extension {
		context = metadata.Unbound(context.Child(1))
	}
	if metadata.IsDeclaration(context) {
		return qualified(context.Child(0), context.Child(1)) + text
	}
	return metadata.Path(context) + text
}

// LayoutOf returns the layout of a global's value. It reads files alone.
func (rt *Runtime) LayoutOf(g *Global) *layout.Layout {
	return rt.Engine.Of(g.module.Declared(g.typ))
}

// Declared returns the tree of one of the module's symbols, with its private types
// named as the layout engine knows them.
func (m *Module) Declared(n *demangle.Node) *demangle.Node { return metadata.Rewrite(n, m.declared) }

// declared swaps the name of a private type for its descriptor's, which has no
// discriminator, unless it could be one of several.
func (m *Module) declared(n *demangle.Node) *demangle.Node {
	if !metadata.IsDeclaration(n) {
		return n
	}
	if _, isPrivate := source.Name(n.Child(1)); !isPrivate && metadata.DescriptorOf(n.Child(0)) == 0 {
		return n
	}
	var found *metadata.Context
	name := qualified(n.Child(0), n.Child(1))
	for _, c := range m.descriptors() {
		if strings.HasSuffix(name, c.Name) && qualified(c.Tree.Child(0), c.Tree.Child(1)) == name {
			if found != nil {
				return n
			}
			found = c
		}
	}
	if found == nil {
		return n
	}
	return node(n.Kind, n.Child(0), found.Tree.Child(1))
}

// AddressOf returns where a global's value is, or 0 if it is lazy and its
// initialiser has not finished.
func (rt *Runtime) AddressOf(g *Global) (memory.Address, error) {
	const done, bufferSize = ^uint32(0), 3 * word
	if g.once != 0 {
		if state, err := memory.Uint32(rt.Memory, g.once); err != nil || state != done {
			return 0, err
		}
	}
	// One whose size the compiler did not know gets a buffer, and the heap if that is too small.
	if l := rt.LayoutOf(g); g.size == bufferSize && l.IsKnown() && l.IsBoxed() && l.Stride() != bufferSize {
		buffer := rt.record(g.address)
		return buffer.pointer(0), buffer.err
	}
	return g.address, nil
}
