// Package metadata reads the records that Swift 5 and later leave in a program
// for their runtime: types, protocols, conformances, fields and vtables. They
// survive stripping.
//
// [Read] lists all that an image holds. A [Reader] parses single records in any
// address space. Types are trees of package demangle, with their symbolic
// references resolved.
//
// Records are laid out as in swiftlang/swift's include/swift/ABI/Metadata.h,
// MetadataValues.h and GenericContext.h, and RemoteInspection/Records.h.
package metadata

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Limits that stop hostile metadata. Real programs stay far below them.
const (
	MaxNesting = 64      // contexts or type names that refer to one another in a chain
	MaxRecords = 4 << 20 // fields, methods, requirements and other list entries, in all
)

var (
	errTooDeep = fmt.Errorf("records refer to one another in a cycle, or more than %d deep", MaxNesting)
	errTooMany = fmt.Errorf("the metadata holds more than %d records", MaxRecords)
	errShared  = errors.New("the records spell far more than the file holds")
	errNull    = errors.New("a required pointer is null")
)

// A Problem is a record that could not be read. It costs that record alone.
type Problem struct {
	Address memory.Address
	Record  string
	Reason  string
}

func (p Problem) String() string { return fmt.Sprintf("%s at %s: %s", p.Record, p.Address, p.Reason) }

// A Reader parses the records of one address space, each of them once. It is
// safe for concurrent use. What it returns is shared, and must not be changed.
type Reader struct {
	mem memory.Reader

	// accessorType returns the type that the name at name reaches through the
	// function at accessor, or nil. It is itself nil without an image.
	accessorType func(name, accessor memory.Address) *demangle.Node
	reading      *Context // the type whose fields are being read
	importAt     func(memory.Address) (memory.Pointer, bool)

	ledger *ledger // nil unless extents are wanted

	mu       sync.Mutex
	contexts map[memory.Address]*Context
	types    map[memory.Address]*demangle.Node
	lengths  map[memory.Address]int // of those mangled types that are long
	imports  map[string]*demangle.Node
	problems []Problem
	records  uint64
	// Records can share their lists and names, so a small file could spell any amount.
	// allowance is how many bytes more they may spell; see [Reader.spend].
	allowance int64
	nesting   int

	// Resolving a reference in one name can mean parsing another, so each level
	// of nesting has a parser. None is ever reset: the trees live in them.
	parsers      [MaxNesting + 1]*demangle.Demangler
	symbolParser demangle.Demangler
}

// NewReader returns a Reader of mem.
func NewReader(mem memory.Reader) *Reader {
	return &Reader{
		mem:      mem,
		importAt: func(memory.Address) (p memory.Pointer, ok bool) { return p, false },
		contexts: map[memory.Address]*Context{},
		types:    map[memory.Address]*demangle.Node{},
		lengths:  map[memory.Address]int{},
		imports:  map[string]*demangle.Node{},

		allowance: math.MaxInt64,
	}
}

// Context returns the context whose descriptor is at addr.
func (r *Reader) Context(addr memory.Address) (*Context, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wholeContext(addr)
}

// Type returns the type whose mangled name is at addr. A name that cannot be
// read gives an [Unknown] type.
func (r *Reader) Type(addr memory.Address) *demangle.Node {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.typeAt(addr)
}

// Problems returns the damage that has been met so far.
func (r *Reader) Problems() []Problem {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.problems)
}

func (r *Reader) report(addr memory.Address, record string, err error) {
	const maxProblems = 1000
	switch {
	case err == nil || len(r.problems) > maxProblems:
	case len(r.problems) == maxProblems:
		r.problems = append(r.problems, Problem{addr, "further records", "too many problems to list"})
	default:
		r.problems = append(r.problems, Problem{addr, record, err.Error()})
	}
}

// spend accounts for one use of n bytes of names or lists.
func (r *Reader) spend(n int) error {
	if r.allowance -= int64(n); r.allowance < 0 {
		return errShared
	}
	return nil
}

// enter starts one more level of nesting. If it succeeds, leave must follow.
func (r *Reader) enter() error {
	if r.nesting == MaxNesting {
		return errTooDeep
	}
	r.nesting++
	return nil
}

func (r *Reader) leave() { r.nesting-- }

func (r *Reader) typeParser() *demangle.Demangler {
	if r.parsers[r.nesting] == nil {
		r.parsers[r.nesting] = new(demangle.Demangler)
	}
	return r.parsers[r.nesting]
}
