package metadata

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Class is what only a class's descriptor holds.
type Class struct {
	Superclass *demangle.Node // nil for a root class

	IsActor        bool
	IsDefaultActor bool // one that holds its own executor

	// HasResilientSuperclass says that an ancestor may grow in a later version of
	// its module. Offsets into the metadata then count from the class's own part.
	HasResilientSuperclass bool

	Methods      []Method // the vtable slots that this class introduces
	VTableOffset uint32   // of the first of them in the metadata, in words
	Overrides    []Override

	// negativeWords and positiveWords are the metadata's extent on each side of
	// its address, unless the superclass is resilient.
	negativeWords, positiveWords uint32
}

// An Override puts another implementation in a slot that an ancestor introduced.
type Override struct {
	Class  Reference      // the ancestor
	Method memory.Pointer // the descriptor of its slot
	Impl   memory.Address // as in Method
}

// TypeContextDescriptorFlags, those of a class, and ExtraClassDescriptorFlags.
const (
	classIsActor                = 1 << 7
	classIsDefaultActor         = 1 << 8
	classHasResilientSuperclass = 1 << 13
	classHasOverrideTable       = 1 << 14
	classHasVTable              = 1 << 15

	classHasObjCStub = 1 << 0
)

const overrideSize = 3 * relativeSize

func readClassHeader(c *Context, cur *cursor) *Class {
	flags := c.kindFlags()
	class := &Class{
		Superclass:             cur.typeName(),
		IsActor:                flags&classIsActor != 0,
		IsDefaultActor:         flags&classIsDefaultActor != 0,
		HasResilientSuperclass: flags&classHasResilientSuperclass != 0,
	}
	class.negativeWords, class.positiveWords = cur.uint32(), cur.uint32()
	cur.skip(4) // the number of words that the class adds to its metadata
	return class
}

func (r *Reader) readDispatchTables(c *Context, cur *cursor) {
	class := c.Nominal.Class
	if c.kindFlags()&classHasVTable != 0 {
		class.VTableOffset = cur.uint32()
		class.Methods = readMethods(cur, cur.uint32(), &vtableEncoding)
	}
	if c.kindFlags()&classHasOverrideTable != 0 {
		for range cur.count(cur.uint32(), overrideSize) {
			override := Override{
				Class:  r.reference(cur, cur.indirectable()),
				Method: cur.indirectable(),
				Impl:   cur.relative(),
			}
			r.makeWhole(override.Class)
			class.Overrides = append(class.Overrides, override)
		}
	}
	// With a resilient superclass, extra flags take the place of the positive size.
	if class.HasResilientSuperclass && class.positiveWords&classHasObjCStub != 0 {
		cur.skip(relativeSize)
	}
}
