package metadata

import (
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// An Extent is the bytes of one record, or of one name that a record points at.
type Extent struct {
	Address memory.Address
	Size    uint64
	Purpose Purpose
	Subject *Subject
}

// A Purpose says what an extent is for.
type Purpose uint8

// The purposes.
const (
	ForRuntime    Purpose = iota // descriptors of contexts, metadata, and value witnesses
	ForReflection                // what only mirrors and debuggers read, and mangled types
	ForWitnesses                 // conformances and their tables
)

// A Subject is what an extent describes: a context or a conformance. Both are nil
// if the record is damaged, or is about a type of another image.
type Subject struct {
	Context     *Context
	Conformance *Conformance
}

// Extents returns where the image's records lie. A name that records share is
// listed first for the first of them. In a damaged image, sizes may be anything.
func (c *Catalog) Extents() []Extent {
	// The parsers take note as they go. Few callers want that, so it is a reading
	// of its own, and the subjects are not those of c.
	again := newCatalog(c.image, c.linkage)
	again.instances = c.instances
	again.ledger = &ledger{subjects: make(map[memory.Address]*Subject, len(c.Types)+len(c.Conformances))}
	again.ledger.extents = make([]Extent, 0, 16*len(c.Types)+5*len(c.Conformances)) // a guess, to save regrowing it
	again.read()
	for _, conformance := range again.Conformances {
		again.noteWitnesses(conformance)
	}
	for _, t := range again.Types {
		again.noteMetadata(t)
	}
	again.noteLayoutStrings()
	again.noteFieldDescriptors()
	again.readBuiltinLayouts()
	again.readSpareBits()
	return again.ledger.extents
}

// A ledger collects extents. A nil one does nothing.
type ledger struct {
	extents  []Extent
	subjects map[memory.Address]*Subject // by the record that stands for each
	account
}

// An account is what new extents are put down to.
type account struct {
	subject *Subject
	purpose Purpose
}

// open starts on the record at addr, and returns the account to resume after it.
// Its subject may be filled in later, as names are met before they are understood.
func (l *ledger) open(addr memory.Address, purpose Purpose) (outer account) {
	if l == nil {
		return outer
	}
	subject := l.subjects[addr]
	if subject == nil {
		subject = new(Subject)
		l.subjects[addr] = subject
	}
	outer, l.account = l.account, account{subject, purpose}
	return outer
}

func (l *ledger) resume(outer account) {
	if l != nil {
		l.account = outer
	}
}

// identify says what the open record is about.
func (l *ledger) identify(subject Subject) {
	if l != nil {
		*l.subject = subject
	}
}

func (l *ledger) note(addr memory.Address, size uint64) {
	if l != nil && l.subject != nil && addr != 0 && size != 0 {
		l.extents = append(l.extents, Extent{addr, size, l.purpose, l.subject})
	}
}

// noteTypeName notes a mangled name of the given length, with its terminator.
func (l *ledger) noteTypeName(addr memory.Address, length int) {
	if l != nil {
		outer := l.account
		l.purpose = ForReflection
		l.note(addr, uint64(length)+1)
		l.account = outer
	}
}

// noteSince notes the record that c has read from start, if it was sound.
func (c *cursor) noteSince(start memory.Address) {
	if c.err == nil {
		c.r.ledger.note(start, uint64(c.addr-start))
	}
}

// noteFieldDescriptors covers their section, as nothing points at those of protocols.
func (c *Catalog) noteFieldDescriptors() {
	start, end := fieldsSection.bounds(c.image)
	c.records = 0 // the fields of types have been counted once already
	for cur := c.at(start); cur.addr < end && cur.err == nil; {
		addr := cur.addr
		c.ledger.open(addr, ForReflection)
		if t := cur.typeName(); t != nil {
			if protocols := Protocols(t); Unwrap(t).Kind == demangle.ProtocolList && len(protocols) == 1 {
				t = protocols[0]
			}
			c.ledger.identify(Subject{Context: c.Declaration(t)})
		}
		cur.typeName() // the superclass
		cur.skip(2)    // the kind
		size := int(cur.uint16())
		cur.skip(size * cur.count(cur.uint32(), size))
		cur.noteSince(addr)
	}
}
