package metadata

import (
	"fmt"
	"math"
	"sync"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A Catalog lists the Swift records of one image, in the image's order. It
// borrows from the image, and is valid until that is closed.
type Catalog struct {
	*Reader

	Types        []*Context // classes, structs, enums and actors
	Protocols    []*Context
	OpaqueTypes  []*Context
	Conformances []*Conformance

	image   *image.Image
	linkage *code.Linkage
	byType  map[identity][]*Conformance
	byPath  map[string]*Context
	slots   slotNames

	legacy         func() *Legacy
	builtinLayouts func() map[identity]*StoredLayout
	spareBits      func() map[identity]SpareBits
	accessorNames  func() map[memory.Address]string
	accessors      func() map[memory.Address]memory.Address
	instances      func() map[memory.Address]memory.Address // by descriptor
}

// A section has one name in Mach-O and another in ELF.
type section struct{ macho, elf string }

var (
	typesSection = section{"__swift5_types", "swift5_type_metadata"}
	// Noncopyable types are listed apart, where older runtimes do not look.
	noncopyableTypesSection = section{"__swift5_types2", "swift5_type_metadata_2"}
	protocolsSection        = section{"__swift5_protos", "swift5_protocols"}
	conformancesSection     = section{"__swift5_proto", "swift5_protocol_conformances"}
	fieldsSection           = section{"__swift5_fieldmd", "swift5_fieldmd"}
	builtinSection          = section{"__swift5_builtin", "swift5_builtin"}
	spareBitsSection        = section{"__swift5_mpenum", "swift5_mpenum"}
	associatedTypesSection  = section{"__swift5_assocty", "swift5_assocty"}
)

// bounds returns where s lies in img. Both are 0 if it is absent.
func (s section) bounds(img *image.Image) (start, end memory.Address) {
	name := s.elf
	if img.Format == image.MachO {
		name = s.macho
	}
	found := img.Section(name)
	if found == nil {
		return 0, 0
	}
	return found.Address, found.Address + memory.Address(found.Size)
}

// purpose returns what the entries of a list are for.
func (s section) purpose() Purpose {
	if s == conformancesSection {
		return ForWitnesses
	}
	return ForRuntime
}

// Read lists the Swift records of img. One with no Swift in it gives an empty
// catalog. The linkage must be that of img: some types are told only by code.
func Read(img *image.Image, linkage *code.Linkage) *Catalog { return newCatalog(img, linkage).read() }

func newCatalog(img *image.Image, linkage *code.Linkage) *Catalog {
	c := &Catalog{Reader: NewReader(img), image: img, linkage: linkage, byPath: map[string]*Context{}}
	c.importAt = img.ImportAt
	c.accessorNames = sync.OnceValue(c.accessorSymbols)
	c.legacy = sync.OnceValue(c.readLegacy)
	c.builtinLayouts = sync.OnceValue(c.readBuiltinLayouts)
	c.spareBits = sync.OnceValue(c.readSpareBits)
	c.instances = sync.OnceValue(c.findInstances)
	c.accessorType = c.typeOfAccessor
	c.accessors = sync.OnceValue(c.findAccessors)
	return c
}

// The records of an image may spell maxSharing times its size, plus freeSharing.
const (
	maxSharing  = 4
	freeSharing = 1 << 20
)

func (c *Catalog) read() *Catalog {
	c.allowance = maxSharing*int64(len(c.image.Data)) + freeSharing
	defer func() { c.allowance = math.MaxInt64 }() // Later questions may repeat without end.
	c.eachRecord(typesSection, "type", c.addContext)
	c.eachRecord(noncopyableTypesSection, "type", c.addContext)
	c.eachRecord(protocolsSection, "protocol", c.addContext)
	c.eachRecord(conformancesSection, "conformance", func(addr memory.Address) error {
		conformance, err := c.conformance(addr)
		if err == nil {
			c.Conformances = append(c.Conformances, conformance)
		}
		return err
	})
	c.attachAssociatedTypes()
	return c
}

// eachRecord calls read with each descriptor that a section of relative
// pointers lists.
func (c *Catalog) eachRecord(s section, record string, read func(memory.Address) error) {
	start, end := s.bounds(c.image)
	list := c.at(start)
	n := list.count(uint32(min(uint64(end-start)/relativeSize, MaxRecords+1)), relativeSize)
	c.report(start, "the list of "+record+"s", list.err)
	for i := range n {
		cur := c.at(start.Add(int64(i) * relativeSize))
		const tagMask = 0b11
		target, tag := cur.taggedRelative(tagMask)
		p := cur.follow(target, tag&indirectDescriptor != 0)
		// Linkers pad the lists with nulls.
		if cur.err == nil && !p.IsNil() && !p.IsImport() {
			cur.fail(read(p.Address))
			outer := c.ledger.open(p.Address, s.purpose())
			cur.noteSince(cur.addr - relativeSize)
			c.ledger.resume(outer)
		}
		c.report(target, record, cur.err)
	}
}

func (c *Catalog) addContext(addr memory.Address) error {
	context, err := c.wholeContext(addr)
	if err == nil && context.listed { // as happens in sound files too
		err = c.spend(context.pathLength + context.spent)
	}
	if err != nil {
		return err
	}
	context.listed = true
	switch {
	case context.Kind == KindOpaqueType:
		c.OpaqueTypes = append(c.OpaqueTypes, context)
		return nil
	case context.Kind == KindProtocol:
		c.Protocols = append(c.Protocols, context)
	case context.Kind.IsNominal():
		c.Types = append(c.Types, context)
	default:
		return fmt.Errorf("it is a %s", context.Kind)
	}
	// A mangled name spells a private declaration with a discriminator, so a
	// plain path never means one.
	if !context.IsPrivate() {
		c.byPath[Path(context.Tree)] = context
	}
	return nil
}

// Declaration returns the type or protocol of this image that n names, or nil.
func (c *Catalog) Declaration(n *demangle.Node) *Context {
	addr := DescriptorOf(n)
	if addr == 0 {
		var buffer [128]byte // most paths fit, and then cost no allocation
		return c.byPath[string(AppendPath(buffer[:0], n))]
	}
	// The address means something here only if this reader made the name.
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.contexts[addr]; known == nil || known.Tree.Child(1) != Unbound(n).Child(1) {
		return nil
	}
	context, _ := c.wholeContext(addr) // it has a name, so this cannot fail
	return context
}
