package objc

import (
	"errors"
	"fmt"
	"iter"

	"github.com/bonnet/bonnet/memory"
)

// Members are what a class, a category and a protocol can each declare.
type Members struct {
	Protocols                   []string // those that it adopts
	Methods, ClassMethods       []Method
	Properties, ClassProperties []Property
}

// AllMethods yields the class methods and then the instance methods, each after
// whether it is a class method.
func (m *Members) AllMethods() iter.Seq2[bool, Method] { return both(m.ClassMethods, m.Methods) }

// AllProperties is [Members.AllMethods] for properties.
func (m *Members) AllProperties() iter.Seq2[bool, Property] {
	return both(m.ClassProperties, m.Properties)
}

func both[T any](ofClass, ofInstance []T) iter.Seq2[bool, T] {
	return func(yield func(bool, T) bool) {
		for i, list := range [][]T{ofClass, ofInstance} {
			for _, member := range list {
				if !yield(i == 0, member) {
					return
				}
			}
		}
	}
}

// A Method is an instance method or a class method.
type Method struct {
	Selector string
	// Types encodes the result and the arguments. In a protocol it is the extended
	// encoding, with class names and blocks' signatures, if there is one.
	Types    string
	Impl     memory.Address // zero in a protocol
	Optional bool           // only in a protocol
}

// An Ivar is an instance variable, or a Swift class's stored property.
type Ivar struct {
	Name string
	Type string // its encoding; Swift mostly leaves it empty

	// Offset is as the compiler laid the class out. HasOffset is false where that
	// was left to the runtime.
	Offset    uint32
	HasOffset bool
	// OffsetAddress is the variable that code reads the offset from.
	OffsetAddress memory.Address

	Size, Alignment uint32 // in bytes
}

// entsize_list_tt, the header of a list of methods, ivars or properties.
const (
	listSizeAndFlags = 0
	listCount        = 4
	listEntries      = 8

	listFlags           = 0xffff0003
	listIsRelative      = 1 << 31
	listSharesSelectors = 1 << 30 // they are offsets into the dyld shared cache
)

// method_t::big and method_t::small, whose name leads to a selector reference.
const (
	methodName  = 0
	methodTypes = 8
	methodImpl  = 16
	methodSize  = 24

	relativeMethodName  = 0
	relativeMethodTypes = 4
	relativeMethodImpl  = 8
	relativeMethodSize  = 12
)

// ivar_t.
const (
	ivarOffset    = 0
	ivarName      = 8
	ivarType      = 16
	ivarAlignment = 24 // as a power of two
	ivarByteCount = 28
	ivarSize      = 32
)

// property_t.
const (
	propertyName       = 0
	propertyAttributes = 8
	propertySize       = 16
)

var errSharedCache = errors.New("its selectors are in the dyld shared cache")

// readEntries reads a list whose entries take at least minSize bytes. Damage is
// reported, and ends the list.
func readEntries[T any](r *reader, addr memory.Address, what string, minSize uint32, read func(*record) T) []T {
	if addr == 0 {
		return nil
	}
	rec := r.at(addr)
	size, n := rec.uint32(listSizeAndFlags)&^listFlags, rec.uint32(listCount)
	if rec.err == nil && n > 0 && size < minSize {
		rec.err = fmt.Errorf("its entries take %d bytes, and need %d", size, minSize)
	}
	if rec.err == nil {
		rec.err = r.reserve(addr.Add(listEntries), uint64(n), uint64(size))
	}
	if rec.err == nil {
		r.note(addr, listEntries+uint64(n)*uint64(size))
	}
	var entries []T
	for i := int64(0); i < int64(n) && rec.err == nil; i++ {
		rec.addr = addr.Add(listEntries + i*int64(size))
		if entry := read(&rec); rec.err == nil {
			entries = append(entries, entry)
		}
	}
	r.report(what+" list", addr, rec.err)
	return entries
}

func (r *reader) methods(addr memory.Address) []Method {
	header := r.at(addr)
	if addr == 0 || header.uint32(listSizeAndFlags)&listIsRelative == 0 {
		return readEntries(r, addr, "method", methodSize, func(m *record) Method {
			return Method{Selector: m.name(methodName), Types: m.text(methodTypes), Impl: m.local(methodImpl)}
		})
	}
	if header.uint32(listSizeAndFlags)&listSharesSelectors != 0 {
		r.report("method list", addr, errSharedCache)
		return nil
	}
	return readEntries(r, addr, "method", relativeMethodSize, func(m *record) Method {
		reference := r.at(m.relative(relativeMethodName))
		selector := reference.name(0)
		r.note(reference.addr, memory.WordSize)
		if m.err == nil {
			m.err = reference.err
		}
		return Method{Selector: selector, Types: m.textAt(m.relative(relativeMethodTypes)), Impl: m.relative(relativeMethodImpl)}
	})
}

func (r *reader) ivars(addr memory.Address) []Ivar {
	return readEntries(r, addr, "ivar", ivarSize, func(rec *record) Ivar {
		v := Ivar{
			Name: rec.text(ivarName), Type: rec.text(ivarType), OffsetAddress: rec.local(ivarOffset),
			Size: rec.uint32(ivarByteCount), Alignment: memory.WordSize,
		}
		if shift := rec.uint32(ivarAlignment); shift < 32 { // all ones stands for a word
			v.Alignment = 1 << shift
		}
		if v.OffsetAddress != 0 {
			r.note(v.OffsetAddress, 4) // on x86-64, and in Swift, it is the low half of a word
			// An offset that Swift fills in later is zero, and may not be in the file.
			v.Offset, _ = memory.Uint32(r.mem, v.OffsetAddress)
			v.HasOffset = v.Offset != 0 || rec.addr == addr.Add(listEntries) && v.Type == "#" // a root's isa
		}
		return v
	})
}

func (r *reader) properties(addr memory.Address) []Property {
	return readEntries(r, addr, "property", propertySize, func(rec *record) Property {
		return Property{Name: rec.name(propertyName), Attributes: rec.text(propertyAttributes)}
	})
}
