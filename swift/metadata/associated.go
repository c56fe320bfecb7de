package metadata

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
)

// A TypeWitness is the type that a conformance gives to an associated type.
type TypeWitness struct {
	Name string
	Type *demangle.Node
}

const typeWitnessSize = 2 * relativeSize // AssociatedTypeRecord

// attachAssociatedTypes reads the section of AssociatedTypeDescriptors, and hands
// each to the conformance that it names.
func (c *Catalog) attachAssociatedTypes() {
	c.byType = make(map[identity][]*Conformance, len(c.Types))
	for _, conformance := range c.Conformances {
		key := identify(conformance.Type.Context, conformance.Type.Type)
		c.byType[key] = append(c.byType[key], conformance)
	}
	start, end := associatedTypesSection.bounds(c.image)
	for cur := c.at(start); cur.addr < end; {
		addr := cur.addr
		c.ledger.open(addr, ForReflection)
		conformer, protocol := cur.requiredType(), firstOfKind(cur.requiredType(), demangle.Protocol)
		n, size := cur.uint32(), int(cur.uint32())
		if size < typeWitnessSize {
			cur.fail(fmt.Errorf("its records are %d bytes long", size))
		}
		witnesses := make([]TypeWitness, cur.count(n, size))
		for i := range witnesses {
			witnesses[i] = TypeWitness{cur.text(), cur.requiredType()}
			cur.skip(size - typeWitnessSize)
		}
		if cur.err != nil { // where the next descriptor starts is in doubt
			c.report(addr, "associated types, from here to the end of their section", cur.err)
			return
		}
		cur.noteSince(addr)
		want := identify(c.Declaration(protocol), protocol)
		for _, conformance := range c.byType[identify(c.Declaration(conformer), conformer)] {
			if identify(conformance.Protocol.Context, conformance.Protocol.Type) == want {
				conformance.AssociatedTypes = witnesses
				c.ledger.identify(Subject{Conformance: conformance})
				break
			}
		}
	}
}

// An identity tells declarations apart: by their context if they are in the
// image, and by their path if not.
type identity struct {
	context *Context
	path    string
}

func identify(context *Context, name *demangle.Node) identity {
	// A C type has a descriptor in each module that needs one.
	if context != nil && context.Module() != ForeignModule {
		return identity{context: context}
	}
	return identity{path: Path(name)}
}

// ConformancesOf returns the image's conformances of the type that name names.
func (c *Catalog) ConformancesOf(name *demangle.Node) []*Conformance {
	return c.byType[identify(c.Declaration(name), name)]
}

// AssociatedType returns what the image's conformances of a type give to an
// associated type, in terms of that type's generic parameters, or nil.
func (c *Catalog) AssociatedType(conformer *demangle.Node, name string) *demangle.Node {
	for _, conformance := range c.ConformancesOf(conformer) {
		for _, witness := range conformance.AssociatedTypes {
			if witness.Name == name {
				return witness.Type
			}
		}
	}
	return nil
}
