// Package unwind lets a stub walk the stack of the x86-64 thread that runs it,
// with or without frame pointers.
//
// A [Table] boils each module's .eh_frame, and the code that it leaves out, down
// to sorted rows in memory that the target shares. The walk itself is walk.h,
// which a stub includes.
package unwind

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Size is how much memory a [Table] needs. Only what its modules fill is touched.
const Size = 256 << 20

// header is struct walk_table of walk.h, up to its rows.
type header struct {
	modules        atomic.Uint64
	mainTop        memory.Address
	module         [4096]module
	readable, hole [1024]uint64
	cache          [1 << 16]atomic.Uint64
}

type module struct {
	start          memory.Address
	size           atomic.Uint64
	firstRow, rows uint64
}

// A Table is what the walk searches. Stubs may run while it changes, but only one
// goroutine may change it.
type Table struct {
	header *header
	rows   []row // Those in use; the capacity is the rest of the memory.
}

// New returns a table in shared, which is [Size] zeroed bytes that the target
// sees too. The mappings are the target's, and show its first thread's stack.
func New(shared []byte, mappings []process.Mapping) *Table {
	rows := shared[unsafe.Sizeof(header{}):Size]
	t := &Table{
		header: (*header)(unsafe.Pointer(&shared[0])),
		rows:   unsafe.Slice((*row)(unsafe.Pointer(&rows[0])), len(rows)/int(unsafe.Sizeof(row{})))[:0],
	}
	for _, m := range mappings {
		if m.Path == "[stack]" {
			t.header.mainTop = m.End
		}
	}
	return t
}

// Add lets walks pass through a module, in place of any that lay there before.
// The marks are in order, and do not overlap. If the error is that its .eh_frame
// is damaged, the module has been added all the same.
func (t *Table) Add(m *process.Module, marks []Mark) error {
	rows, damage := boil(m.Image, marks)
	h := t.header
	count := h.modules.Load()
	if count == uint64(len(h.module)) || len(rows) > cap(t.rows)-len(t.rows) {
		return fmt.Errorf("stacks end at %s, as the table of frames is full", m.Path)
	}
	replaced := false
	for i := range count {
		if old := &h.module[i]; old.start < m.End && m.Start < old.start+memory.Address(old.size.Load()) {
			old.size.Store(0)
			replaced = true
		}
	}
	added := &h.module[count]
	added.start, added.firstRow, added.rows = m.Start, uint64(len(t.rows)), uint64(len(rows))
	added.size.Store(uint64(m.End - m.Start))
	t.rows = append(t.rows, rows...)
	h.modules.Store(count + 1)
	for i := 0; replaced && i < len(h.cache); i++ {
		h.cache[i].Store(0)
	}
	if damage != nil {
		return fmt.Errorf("%s: %w", m.Path, damage)
	}
	return nil
}
