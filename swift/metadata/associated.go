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
	// A declaration is known by its context if it is here, and by its path if not.
	type identity struct {
		context *Context
		path    string
	}
	identify := func(context *Context, n *demangle.Node) identity {
		if context != nil {
			return identity{context: context}
		}
		return identity{path: Path(n)}
	}
	byType := make(map[identity][]*Conformance, len(c.Types))
	for _, conformance := range c.Conformances {
		key := identify(conformance.Type.Context, conformance.Type.Type)
		byType[key] = append(byType[key], conformance)
	}
	start, end := associatedTypesSection.bounds(c.image)
	for cur := c.at(start); cur.addr < end; {
		addr := cur.addr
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
		want := identify(c.Declaration(protocol), protocol)
		for _, conformance := range byType[identify(c.Declaration(conformer), conformer)] {
			if identify(conformance.Protocol.Context, conformance.Protocol.Type) == want {
				conformance.AssociatedTypes = witnesses
				break
			}
		}
	}
}
