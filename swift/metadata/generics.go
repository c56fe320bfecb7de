package metadata

import (
	"fmt"
	"math/bits"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Generics is a context's generic signature. It includes what the context
// inherits from those around it, outermost first.
type Generics struct {
	Params []Param

	// Requirements are nodes of the kinds that a mangled generic signature has,
	// such as DependentGenericConformanceRequirement.
	Requirements []*demangle.Node

	// Conditional lists the suppressed protocols that a type has all the same
	// for some arguments, as Optional is Copyable if what it wraps is.
	Conditional []ConditionalInvertible

	// ShapeClasses is the number of pack lengths that precede the arguments in
	// the type's metadata.
	ShapeClasses int

	pattern         memory.Address // from which the runtime makes a type's metadata
	requirementsAt  memory.Address
	numRequirements uint16
	numKeyArguments uint16
	signatureFlags  uint16
	selfProtocol    *demangle.Node
}

// A Param is a generic parameter. Its name is not kept; mangled names count it
// by Depth and Index.
type Param struct {
	Depth, Index uint64
	Kind         ParamKind
	IsKey        bool // whether the type's metadata holds the argument
}

// A ParamKind says what a generic parameter stands for.
type ParamKind uint8

// The kinds, numbered as in GenericParamKind.
const (
	TypeParam  ParamKind = iota
	PackParam            // each T
	ValueParam           // let n: Int
)

// Type returns the parameter as a type.
func (p Param) Type() *demangle.Node {
	return typeNode(node(demangle.DependentGenericParamType, index(p.Depth), index(p.Index)))
}

// ParamTypes returns each parameter as a type.
func (g *Generics) ParamTypes() []*demangle.Node {
	types := make([]*demangle.Node, len(g.Params))
	for i, p := range g.Params {
		types[i] = p.Type()
	}
	return types
}

// An Invertible is a protocol that every type has unless it says otherwise.
type Invertible uint8

// The invertible protocols, numbered as in InvertibleProtocols.def.
const (
	Copyable Invertible = iota
	Escapable
)

func (p Invertible) String() string {
	switch p {
	case Copyable:
		return "Copyable"
	case Escapable:
		return "Escapable"
	}
	return fmt.Sprintf("InvertibleProtocol%d", uint8(p))
}

// Type returns the protocol as a type.
func (p Invertible) Type() *demangle.Node {
	return typeNode(node(demangle.Protocol, moduleNode("Swift"), identifier(p.String())))
}

func invertibles(set uint16) []Invertible {
	var list []Invertible
	for ; set != 0; set &= set - 1 {
		list = append(list, Invertible(bits.TrailingZeros16(set)))
	}
	return list
}

// A ConditionalInvertible is a conformance to an invertible protocol.
// Requirements is the whole signature under which it holds.
type ConditionalInvertible struct {
	Protocol     Invertible
	Requirements []*demangle.Node
}

// GenericContextDescriptorFlags and GenericParamDescriptor.
const (
	signatureHasPacks       = 1 << 0
	signatureHasConditional = 1 << 1
	signatureHasValues      = 1 << 2

	paramKindMask = 0x3f
	paramIsKey    = 0x80
)

const packShapeSize = 8 // GenericPackShapeDescriptor

// readGenericParams reads a generic context's header and parameters.
func (r *Reader) readGenericParams(c *Context, cur *cursor) {
	if c.Kind.IsNominal() {
		r.ledger.note(cur.relative(), privateDataSize)
		c.pattern = cur.relative()
	}
	numParams := cur.uint16()
	c.numRequirements = cur.uint16()
	c.numKeyArguments = cur.uint16()
	c.signatureFlags = cur.uint16()

	// Depths are not stored. A context's new parameters are one level deeper than
	// its parent's, except that an extension brings all levels of its type at once.
	var levels []int
	if c.Kind == KindExtension {
		for _, args := range argumentLevels(c.Extended) {
			levels = append(levels, len(args))
		}
	}
	inherited := c.Parent.Params
	c.Params = make([]Param, cur.count(uint32(numParams), 1))
	for i := range c.Params {
		p := &c.Params[i]
		switch {
		case i < len(inherited):
			*p = inherited[i]
		case i > 0:
			p.Depth, p.Index = c.Params[i-1].Depth, c.Params[i-1].Index+1
			if i == len(inherited) || p.Depth < uint64(len(levels)) && p.Index == uint64(levels[p.Depth]) {
				p.Depth, p.Index = p.Depth+1, 0
			}
		}
		descriptor := cur.uint8()
		p.Kind, p.IsKey = ParamKind(descriptor&paramKindMask), descriptor&paramIsKey != 0
	}
	cur.align(4)
	c.requirementsAt = cur.addr

	if c.Kind == KindExtension && levels == nil && c.numRequirements > 0 {
		first := r.requirements(cur, 1)
		if len(first) == 1 && first[0].Kind == demangle.DependentGenericConformanceRequirement {
			c.selfProtocol = Unwrap(first[0].Child(1))
		}
	}
}

// readRequirements reads the rest of c's generic signature, if it has one, and
// leaves cur after it.
func (r *Reader) readRequirements(c *Context, cur *cursor) {
	if c.flags&contextIsGeneric == 0 {
		return
	}
	cur.skip(int(c.requirementsAt - cur.addr))
	c.Requirements = r.requirements(cur, uint32(c.numRequirements))
	if c.signatureFlags&signatureHasPacks != 0 {
		packs := cur.uint16()
		c.ShapeClasses = int(cur.uint16())
		cur.skip(int(packs) * packShapeSize)
	}
	if c.signatureFlags&signatureHasConditional != 0 {
		protocols := invertibles(cur.uint16())
		ends := make([]uint16, len(protocols)+1) // the counts are running totals
		for i := range protocols {
			ends[i+1] = max(cur.uint16(), ends[i])
		}
		cur.align(4)
		for i, protocol := range protocols {
			c.Conditional = append(c.Conditional,
				ConditionalInvertible{protocol, r.requirements(cur, uint32(ends[i+1]-ends[i]))})
		}
	}
	if c.signatureFlags&signatureHasValues != 0 {
		cur.skip(4 * cur.count(cur.uint32(), 4)) // each value's type, which is always Int
	}
}
