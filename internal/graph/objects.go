package graph

import (
	"errors"
	"math"
	"sync"

	"github.com/bonnet/bonnet/internal/packed"
)

// An Object is an index into [Objects]. Objects are numbered in order of address.
type Object uint32

// None is no object.
const None Object = math.MaxUint32

// maxIndex bounds objects and edges. It leaves room for the algorithms' own marks.
const maxIndex = math.MaxInt32

// ErrTooLarge reports a heap that 32-bit indexes cannot hold.
var ErrTooLarge = errors.New("the heap has more than 2,147,483,647 objects or references")

// A TypeID is an index into [Objects.Types].
type TypeID uint32

// A Type is what some objects have in common. Reports add up the types that share a name and a package.
type Type struct {
	Name    string
	Package string // where the language keeps it apart from the name
	Traits  Traits
}

// Traits are what reports need to know of a type.
type Traits uint8

// The traits of a type. The higher their value, the less the type's name tells a user.
const (
	Library Traits = 1 << iota // a class that comes with the language
	Storage                    // a buffer or a box, which has no field that a user declared
	Closure                    // the values that a function captured
	Foreign                    // a block that is not the language's; it carries edges, and stays out of the census
	Frames                     // a foreign block that holds the frames of an unfinished task
)

// A Batch collects the objects that one goroutine finds. The zero value is empty.
type Batch struct{ list packed.List }

// Add records an object. Adding in order of address saves both time and memory.
func (b *Batch) Add(address, size uint64, t TypeID) {
	b.list.Add(packed.Extent{Start: address, Size: size, Tag: uint32(t)})
}

// Objects is every object of a heap. It is safe for concurrent use.
type Objects struct {
	Types []Type

	list    packed.List // tagged by type
	indexed sync.Once
	runs    []run
}

// NewObjects joins batches, in any order, and empties them. No two objects may have one address.
func NewObjects(types []Type, batches ...*Batch) (*Objects, error) {
	lists, total := make([]*packed.List, len(batches)), 0
	for i, b := range batches {
		lists[i], total = &b.list, total+b.list.Len()
	}
	if total > maxIndex {
		return nil, ErrTooLarge
	}
	return &Objects{Types: types, list: packed.Merge(lists...)}, nil
}

// Len returns the number of objects.
func (s *Objects) Len() int { return s.list.Len() }

// Address returns where an object starts.
func (s *Objects) Address(o Object) uint64 { return s.list.Start(int(o)) }

// TypeID returns the index of an object's type.
func (s *Objects) TypeID(o Object) TypeID { return TypeID(s.list.Tag(int(o))) }

// Retype gives an object one of the first 65,536 types, for a language that knows it only by what points to it.
// Nothing else may use the objects meanwhile.
func (s *Objects) Retype(o Object, t TypeID) { s.list.SetTag(int(o), uint16(t)) }

// Type returns an object's type.
func (s *Objects) Type(o Object) *Type { return &s.Types[s.TypeID(o)] }

// Size returns the bytes that an object takes.
func (s *Objects) Size(o Object) uint64 { return s.list.Size(int(o)) }
