// Package memory is the one way that bonnet reads a program's bytes.
//
// A file, a process and a core all offer a [Reader], so the packages that give
// bytes their meaning are written once. Every read is checked: an address that
// is not mapped is an error, never a panic. Targets are 64-bit little-endian.
package memory

import (
	"fmt"
	"strconv"
)

// WordSize is the size of a target's pointer, in bytes.
const WordSize = 8

// An Address is a virtual address in the target. It prints, and encodes as
// JSON, in hexadecimal.
type Address uint64

// Add returns the address that lies offset bytes from a.
func (a Address) Add(offset int64) Address { return a + Address(offset) }

// Align rounds a up to a multiple of n, which is a power of two.
func (a Address) Align(n uint64) Address { return (a + Address(n-1)) &^ Address(n-1) }

func (a Address) String() string { return "0x" + strconv.FormatUint(uint64(a), 16) }

// MarshalText implements [encoding.TextMarshaler].
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// A Pointer is a pointer as the loader would leave it.
//
// In a file, a pointer into another image has no address yet. It then has the
// Symbol that it is bound to, without Mach-O's leading underscore, and Address
// is the offset from that symbol.
type Pointer struct {
	Address Address
	Symbol  string
}

// IsNil reports whether p points at nothing.
func (p Pointer) IsNil() bool { return p == Pointer{} }

// IsImport reports whether p points into another image.
func (p Pointer) IsImport() bool { return p.Symbol != "" }

// A Reader is an address space. It is safe for concurrent use.
type Reader interface {
	// View returns at least one byte starting at addr, and as many more as
	// come for free. The bytes are borrowed: they must not be changed, and they
	// are valid until the reader is closed. Relocations may not show in them,
	// so pointers are read with Pointer.
	View(addr Address) ([]byte, error)

	// Pointer returns the pointer stored at addr, with relocations, binds and
	// chained fixups applied.
	Pointer(addr Address) (Pointer, error)
}

// An UnmappedError reports a read of an address that holds nothing.
type UnmappedError struct{ Address Address }

func (e *UnmappedError) Error() string { return fmt.Sprintf("address %s is not mapped", e.Address) }
