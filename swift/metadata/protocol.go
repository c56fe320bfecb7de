package metadata

import (
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
)

// Protocol is what a protocol's descriptor says of it.
type Protocol struct {
	// Signature holds what it requires of Self and of its associated types, in
	// the form of [Generics].Requirements.
	Signature []*demangle.Node

	AssociatedTypes []string
	Methods         []Method // one for each entry of a witness table, after the first word

	IsClassBound bool
	IsObjC       bool // it has no witness tables
	IsResilient  bool // it may gain requirements in a later version of its module
}

// ProtocolContextDescriptorFlags.
const (
	protocolAllowsValues = 1 << 0
	protocolIsResilient  = 1 << 1
)

// readProtocol reads a TargetProtocolDescriptor, from after its name.
func (r *Reader) readProtocol(c *Context, cur *cursor) {
	p := &Protocol{
		IsClassBound: c.kindFlags()&protocolAllowsValues == 0,
		IsResilient:  c.kindFlags()&protocolIsResilient != 0,
	}
	c.Protocol = p
	inSignature, numMethods := cur.uint32(), cur.uint32()
	p.AssociatedTypes = strings.Fields(cur.text())
	p.Signature = r.requirements(cur, inSignature)
	p.Methods = readMethods(cur, numMethods, &requirementEncoding)
}
