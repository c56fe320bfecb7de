package diff

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// An exposure is how much of a type's layout is compiled into its library's callers.
type exposure uint8

const (
	unseen      exposure = iota // None: they cannot name it.
	resilient                   // None: they ask the library at run time.
	maybeFrozen                 // Taken as resilient: nothing shows whether it is.
	fixed                       // All of it.
)

// An abiReader works out the exposure of a library's types from what it exports.
type abiReader struct {
	engine  *layout.Engine
	exports *exports

	public   map[*metadata.Context]bool // Its descriptor is exported.
	proven   map[*metadata.Context]exposure
	evolving map[string]bool // The modules that were built with library evolution.
}

func newABIReader(programs []*program.Program, engine *layout.Engine, e *exports) *abiReader {
	r := &abiReader{
		engine: engine, exports: e,
		public: map[*metadata.Context]bool{}, proven: map[*metadata.Context]exposure{}, evolving: map[string]bool{},
	}
	var types []*metadata.Context
	for _, p := range programs {
		types = append(types, p.Swift().Types...)
		for _, c := range slices.Concat(p.Swift().Types, p.Swift().Protocols) {
			r.public[c] = e.at[location{p, c.Address}]
			if c.Protocol != nil && c.Protocol.IsResilient {
				r.prove(c, resilient)
			}
		}
	}
	var telling []string
	for name := range e.byName {
		// Enum cases, method lookup functions, property descriptors, getters and initialisers.
		if len(name) > 2 && slices.Contains([]string{"WC", "Mu", "MV", "vg", "fC"}, name[len(name)-2:]) && strings.HasPrefix(name, "$") {
			telling = append(telling, name)
		}
	}
	slices.Sort(telling)
	for _, name := range telling {
		r.learnFrom(name)
	}
	r.learnFromInterfaces(programs[0].Image, types)
	return r
}

// learnFromInterfaces settles the structs that the binary leaves in doubt. An interface
// may be another build's, so it overrules nothing.
func (r *abiReader) learnFromInterfaces(beside *image.Image, types []*metadata.Context) {
	byModule := map[string]map[string]bool{}
	for _, c := range types {
		if c.Kind != metadata.KindStruct || r.exposureOf(c) != maybeFrozen {
			continue
		}
		module := c.Module()
		if byModule[module] == nil {
			byModule[module] = frozenTypes(readInterface(beside, module), module)
		}
		if frozen, declared := byModule[module][typeName(c.Tree)]; frozen {
			r.prove(c, fixed)
		} else if declared {
			r.prove(c, resilient)
		}
	}
}

func (r *abiReader) prove(c *metadata.Context, e exposure) {
	r.proven[c] = e
	if e == resilient {
		r.evolving[c.Module()] = true
	}
}

func (r *abiReader) learnFrom(symbol string) {
	global, err := demangle.Parse(symbol) // The engine keeps parts of the tree.
	if err != nil || len(global.Children) != 1 {
		return
	}
	at := r.exports.byName[symbol]
	entity, c := global.Child(0), at.program.Swift().Declaration(names.OwnerOf(global).Type)
	switch {
	case c == nil || c.Nominal == nil || r.proven[c] != unseen:
	case entity.Kind == demangle.EnumCase || entity.Kind == demangle.MethodLookupFunction:
		r.prove(c, resilient)
	case entity.Kind == demangle.PropertyDescriptor:
		if describesStorage(at) {
			r.evolving[c.Module()] = true
		}
	// Nothing marks a struct as frozen, but only a frozen one travels in registers.
	// A generic one never does, nor one whose metadata is completed at run time.
	case c.Kind == metadata.KindStruct && len(c.Params) == 0 && c.Nominal.Completion == 0:
		if register := r.addressRegister(at.program.Image.Arch, global, c); register != code.NoReg {
			r.prove(c, exposureByUse(at, register))
		}
	}
}

// describesStorage reports whether a property descriptor gives the offset of a
// struct's field. Without library evolution callers know that, and the descriptor is empty.
func describesStorage(descriptor location) bool {
	// The last byte of the header holds the component's kind: SwiftShims' KeyPath.h.
	const kindByte, kindMask, structKind = 3, 0x7f, 1
	header, err := descriptor.program.Image.View(descriptor.address)
	return err == nil && len(header) > kindByte && header[kindByte]&kindMask == structKind
}

// addressRegister returns where an initialiser or the getter of a stored property would
// be given the address of the struct c. It is NoReg unless that is so only if c is resilient.
func (r *abiReader) addressRegister(arch image.Arch, global *demangle.Node, c *metadata.Context) code.Reg {
	signature, err := convention.Of(r.engine, global)
	if err != nil || signature.Result.Layout == nil || signature.Result.Layout.Size == 0 || signature.Result.IsIndirect {
		return code.NoReg
	}
	self, result := swiftRegisters(arch)
	entity := global.Child(0)
	if entity.Kind == demangle.Allocator {
		return result
	}
	name := memberLabel(entity.Child(0))
	isStored := slices.ContainsFunc(c.Nominal.Fields, func(f metadata.Field) bool { return f.Name == name })
	if isStored && signature.Self != nil && !signature.Self.IsIndirect {
		return self
	}
	return code.NoReg
}

// exposureByUse is resilient if a function starts by using the address in
// register, fixed if it loses it, and unseen if it does not plainly do either.
func exposureByUse(function location, register code.Reg) exposure {
	img := function.program.Image
	self, _ := swiftRegisters(img.Arch)
	switch code.FateOf(img, function.address, register, register == self) {
	case code.Used:
		return resilient
	case code.Ignored:
		return fixed
	default:
		return unseen
	}
}

// swiftRegisters returns those for the addresses of self and of a result. Calls preserve only the first.
func swiftRegisters(arch image.Arch) (self, result code.Reg) {
	if arch == image.ARM64 {
		return code.X0 + 20, code.X0 + 8
	}
	return code.R13, code.RAX
}

// exposureOf does not allow for the types that hold c.
func (r *abiReader) exposureOf(c *metadata.Context) exposure {
	switch {
	case !r.public[c] || c.Module() == metadata.ForeignModule:
		return unseen
	case r.proven[c] != unseen:
		return r.proven[c]
	case !r.evolving[c.Module()] || c.Nominal == nil:
		return fixed
	case c.Kind == metadata.KindClass:
		return resilient
	case c.Kind == metadata.KindEnum && c.Nominal.NumFields > 0: // A resilient one exports its cases.
		return fixed
	}
	return maybeFrozen
}

// An embedding follows what types hold inline. Callers depend on the layout of
// a private type that a fixed one holds, and on no size that a resilient one adds to.
type embedding struct {
	types     map[*metadata.Context]*typeLayout
	resilient map[*layout.Layout]bool // For each that was visited, whether it holds a resilient type.
}

// expose marks what l holds as fixed, and reports whether any of it is resilient.
func (e *embedding) expose(l *layout.Layout) (holdsResilient bool) {
	if holds, seen := e.resilient[l]; seen {
		return holds
	}
	e.resilient[l] = false
	parts := make([]*layout.Layout, 0, len(l.Fields))
	for _, f := range l.Fields {
		parts = append(parts, f.Layout)
	}
	if l.Enum != nil {
		for _, c := range l.Enum.Cases {
			parts = append(parts, c.Payload)
		}
	}
	for _, part := range parts {
		if part == nil || part.Kind == layout.Reference {
			continue
		}
		t := e.types[part.Declaration]
		if t != nil && (t.exposure == resilient || t.exposure == maybeFrozen) {
			holdsResilient = true
			continue
		}
		holds := e.expose(part)
		if t != nil && t.exposure == unseen {
			t.exposure, t.sizedAtRunTime = fixed, holds
		}
		holdsResilient = holdsResilient || holds
	}
	e.resilient[l] = holdsResilient
	return holdsResilient
}
