package metadata

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
)

// GenericRequirementDescriptor: flags, a subject and a payload.
const (
	requirementSize     = 12
	requirementKindMask = 0x1f

	requiresProtocol        = 0
	requiresSameType        = 1
	requiresSuperclass      = 2
	requiresSameConformance = 3
	requiresSameShape       = 4
	requiresInverted        = 5
	requiresLayout          = 0x1f
)

// requirements reads a list of n generic requirements. One that cannot be read
// is reported, and stands in the list as an Unknown.
func (r *Reader) requirements(cur *cursor, n uint32) []*demangle.Node {
	var list []*demangle.Node
	for range cur.count(n, requirementSize) {
		entry := r.at(cur.addr)
		read := r.appendRequirement(list, &entry)
		if entry.err != nil {
			r.report(cur.addr, "generic requirement", entry.err)
			list = append(list, Unknown(entry.err.Error()))
		} else {
			list = read
		}
		cur.skip(requirementSize)
	}
	return list
}

func (r *Reader) appendRequirement(list []*demangle.Node, cur *cursor) []*demangle.Node {
	kind := cur.uint32() & requirementKindMask
	subject := cur.requiredType()
	switch kind {
	case requiresProtocol:
		return append(list, node(demangle.DependentGenericConformanceRequirement, subject, r.requiredProtocol(cur)))
	case requiresSuperclass:
		return append(list, node(demangle.DependentGenericConformanceRequirement, subject, cur.requiredType()))
	case requiresSameType:
		return append(list, node(demangle.DependentGenericSameTypeRequirement, subject, cur.requiredType()))
	case requiresSameShape:
		return append(list, node(demangle.DependentGenericSameShapeRequirement, subject, cur.requiredType()))
	case requiresLayout: // the only layout that reaches metadata is AnyObject
		return append(list, node(demangle.DependentGenericLayoutRequirement, subject, identifier("C")))
	case requiresInverted:
		cur.skip(2) // the subject again, as an index
		for _, protocol := range invertibles(cur.uint16()) {
			list = append(list,
				node(demangle.DependentGenericInverseConformanceRequirement, subject, index(uint64(protocol))))
		}
	case requiresSameConformance: // has no spelling in source
	default:
		cur.fail(fmt.Errorf("unknown kind %d", kind))
	}
	return list
}

// requiredProtocol reads a RelativeTargetProtocolDescriptorPointer.
func (r *Reader) requiredProtocol(cur *cursor) *demangle.Node {
	const isIndirect, isObjC = 1, 2
	target, tag := cur.taggedRelative(isIndirect | isObjC)
	p := cur.follow(target, tag&isIndirect != 0)
	if tag&isObjC != 0 {
		return r.objcProtocol(cur, p)
	}
	return r.reference(cur, p).Type
}
