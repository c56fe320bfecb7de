package metadata

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A StoredLayout is what the compiler recorded of a type's layout. For a class
// it describes an instance.
type StoredLayout struct {
	// Like is set, in place of the figures, if the type shares the value witnesses
	// of this one in the runtime.
	Like *demangle.Node

	Size, Alignment  uint64
	ExtraInhabitants uint32
	IsBitwiseTakable bool
	IsNoncopyable    bool

	// IsTrivial is recorded only if KnowsTrivial.
	IsTrivial, KnowsTrivial bool

	FieldOffsets []uint64 // of its own fields, if they are recorded
}

// TargetValueWitnessTable has eight functions before its figures. Its flags are
// TargetValueWitnessFlags.
const (
	valueWitnessFunctions = 8

	witnessAlignmentMask     = 0xff
	witnessNotTrivial        = 1 << 16
	witnessNotBitwiseTakable = 1 << 20
	witnessIsOfEnum          = 1 << 21
	witnessIncomplete        = 1 << 22
	witnessNotCopyable       = 1 << 23
)

// classInstanceSizeOffset is where TargetClassMetadata has the instance's size
// and then its alignment mask, without Objective-C's words.
const classInstanceSizeOffset = 24

// StoredLayout returns what the compiler recorded of the layout of the type that
// name names, or nil. It records none that the runtime has to work out.
func (c *Catalog) StoredLayout(name *demangle.Node) *StoredLayout {
	t := c.Declaration(name)
	if addr := c.Metadata(t); addr != 0 && t.Nominal.Completion == 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.layoutInMetadata(t, addr)
	}
	return c.builtinLayouts()[identify(t, name)]
}

func (c *Catalog) layoutInMetadata(t *Context, addr memory.Address) *StoredLayout {
	stored, offsetSize := new(StoredLayout), 4
	var cur cursor
	if t.Kind == KindClass {
		offset := int64(classInstanceSizeOffset)
		if c.image.Format == image.MachO {
			offset += objcClassWords * memory.WordSize
		}
		cur, offsetSize = c.at(addr.Add(offset)), memory.WordSize
		stored.Size, stored.Alignment = uint64(cur.uint32()), uint64(cur.uint16())+1
	} else if cur = c.at(addr); !c.readValueWitnesses(stored, &cur) {
		return nil
	}
	if t.Nominal.FieldOffsetVector != 0 && cur.err == nil {
		cur = c.at(addr.Add(int64(t.Nominal.FieldOffsetVector) * memory.WordSize))
		stored.FieldOffsets = make([]uint64, cur.count(uint32(t.Nominal.NumFields), offsetSize))
		for i := range stored.FieldOffsets {
			stored.FieldOffsets[i] = uint64(cur.uint32())
			cur.skip(offsetSize - 4)
		}
	}
	if cur.err != nil || !stored.isPlausible() {
		return nil
	}
	return stored
}

func (s *StoredLayout) isPlausible() bool {
	const maxSize = 1 << 40
	return s.Like != nil || s.Size < maxSize && s.Alignment != 0 && s.Alignment&(s.Alignment-1) == 0
}

// readValueWitnesses reads the table that the word before cur points at.
func (c *Catalog) readValueWitnesses(stored *StoredLayout, cur *cursor) bool {
	table := cur.follow(cur.addr.Add(-memory.WordSize), true)
	if table.IsImport() {
		witnesses, err := c.imported(table.Symbol)
		stored.Like = witnesses.Child(0)
		return err == nil && witnesses.Kind == demangle.ValueWitnessTable
	}
	*cur = c.at(table.Address.Add(valueWitnessFunctions * memory.WordSize))
	stored.Size = cur.uint64()
	cur.skip(memory.WordSize) // the stride
	flags := cur.uint32()
	stored.ExtraInhabitants = cur.uint32()
	stored.Alignment = uint64(flags&witnessAlignmentMask) + 1
	stored.IsTrivial, stored.KnowsTrivial = flags&witnessNotTrivial == 0, true
	stored.IsBitwiseTakable = flags&witnessNotBitwiseTakable == 0
	stored.IsNoncopyable = flags&witnessNotCopyable != 0
	return !table.IsNil() && flags&witnessIncomplete == 0
}

// BuiltinTypeDescriptor: a type, its size, alignment, stride and extra inhabitants.
const (
	builtinSize             = 20
	builtinAlignmentMask    = 0xffff
	builtinIsBitwiseTakable = 1 << 16
)

// readBuiltinLayouts reads the layouts that reflection data has for the types
// whose fields do not tell theirs: C's types, and enums that use spare bits.
func (c *Catalog) readBuiltinLayouts() map[identity]*StoredLayout {
	layouts := map[identity]*StoredLayout{}
	start, end := builtinSection.bounds(c.image)
	for addr := start; addr+builtinSize <= end && len(layouts) < MaxRecords; addr += builtinSize {
		cur := c.at(addr)
		name := cur.relative()
		stored := &StoredLayout{Size: uint64(cur.uint32())}
		flags := cur.uint32()
		stored.Alignment, stored.IsBitwiseTakable = uint64(flags&builtinAlignmentMask), flags&builtinIsBitwiseTakable != 0
		cur.skip(4) // the stride
		stored.ExtraInhabitants = cur.uint32()
		if cur.err != nil {
			break
		}
		if name != 0 && stored.isPlausible() {
			layouts[c.subjectOf(addr, builtinSize, name)] = stored
		}
	}
	return layouts
}

// subjectOf identifies the type that a reflection record is about, given where
// the record lies and where its name for the type is.
func (c *Catalog) subjectOf(record memory.Address, size uint64, name memory.Address) identity {
	c.ledger.open(record, ForReflection)
	t := c.Type(name)
	context := c.Declaration(t)
	c.ledger.identify(Subject{Context: context})
	c.ledger.note(record, size)
	return identify(context, t)
}
