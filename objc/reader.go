package objc

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// Limits on one image. Records can share lists and names, so a small hostile file
// could otherwise ask for any amount of work.
const (
	MaxRecords = 1 << 21   // entries of all its lists together
	MaxText    = 256 << 20 // bytes of all their names and encodings

	maxProblems = 100
)

var (
	errTooMany     = fmt.Errorf("the lists hold more than %d entries", MaxRecords)
	errTooMuchText = fmt.Errorf("the names take more than %d MiB", MaxText>>20)
	errNoName      = errors.New("it has no name")
)

// A reader reads records within the limits. It never follows a reference to a
// class or a protocol further than its name, so a cycle cannot hold it.
type reader struct {
	mem                           memory.Reader
	categoriesHaveClassProperties bool

	records  uint64
	text     int
	problems []string

	measuring bool // whether to collect extents
	extents   []Extent
}

func (r *reader) report(what string, addr memory.Address, err error) {
	if err != nil && len(r.problems) < maxProblems {
		r.problems = append(r.problems, fmt.Sprintf("Objective-C %s at %s: %v", what, addr, err))
	}
}

// reserve vouches for a list of n entries of the given size.
func (r *reader) reserve(start memory.Address, n, size uint64) error {
	if n == 0 {
		return nil
	}
	if _, err := r.mem.View(start + memory.Address(n*size-1)); err != nil || n > MaxRecords {
		return fmt.Errorf("%d entries do not fit there", n)
	}
	if r.records += n; r.records > MaxRecords {
		return errTooMany
	}
	return nil
}

// A record reads fields by their offsets. After an error it reads zeros and keeps
// that error, so a parser checks once, at the end.
type record struct {
	r    *reader
	addr memory.Address
	err  error
}

func (r *reader) at(addr memory.Address) record { return record{r: r, addr: addr} }

func (rec *record) uint32(offset int64) (n uint32) {
	if rec.err == nil {
		n, rec.err = memory.Uint32(rec.r.mem, rec.addr.Add(offset))
	}
	return n
}

func (rec *record) pointer(offset int64) (p memory.Pointer) {
	if rec.err == nil {
		p, rec.err = rec.r.mem.Pointer(rec.addr.Add(offset))
	}
	return p
}

// local reads a pointer into this image. One that leaves it gives zero.
func (rec *record) local(offset int64) memory.Address {
	if p := rec.pointer(offset); !p.IsImport() {
		return p.Address
	}
	return 0
}

// relative reads a 32-bit offset from its own address. Null gives zero.
func (rec *record) relative(offset int64) memory.Address {
	if distance := int32(rec.uint32(offset)); distance != 0 {
		return rec.addr.Add(offset + int64(distance))
	}
	return 0
}

// text reads a pointer to a C string. Null gives "".
func (rec *record) text(offset int64) string { return rec.textAt(rec.local(offset)) }

// name is text for a string that a sound record always has.
func (rec *record) name(offset int64) string {
	name := rec.text(offset)
	if name == "" && rec.err == nil {
		rec.err = errNoName
	}
	return name
}

func (rec *record) textAt(addr memory.Address) (s string) {
	switch {
	case addr == 0 || rec.err != nil:
	case rec.r.text > MaxText:
		rec.err = errTooMuchText
	default:
		s, rec.err = memory.CString(rec.r.mem, addr)
		rec.r.text += len(s)
		if rec.err == nil {
			rec.r.note(addr, uint64(len(s))+1)
		}
		if _, unmapped := errors.AsType[*memory.UnmappedError](rec.err); rec.err != nil && !unmapped {
			rec.r.text += memory.MaxString // that much was searched for its end
		}
	}
	return s
}
