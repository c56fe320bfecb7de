package objects

import "github.com/bonnet/bonnet/memory"

// The table of stable pointers starts with 64 entries and doubles. From rts/StablePtr.c.
const (
	firstStableSize = 64
	// The runtime's first act is to make stable pointers to some static closures, which it keeps. Entry 0 may be unused.
	ownStablePointers = 4
)

// stableTable finds the table of stable pointers: the one that a variable of the runtime points to. Tables that it has
// outgrown may linger, so the largest wins.
func (s *scheduler) stableTable(globals []memory.Address) (table memory.Address, size int) {
	for _, candidate := range globals {
		if n := s.stableSize(candidate); n > size || n == size && n > 0 && candidate < table {
			table, size = candidate, n
		}
	}
	return table, size
}

// stableSize returns how many entries a table at an address would have, or 0.
func (s *scheduler) stableSize(table memory.Address) (size int) {
	m := s.Process.MappingAt(table)
	if m == nil || !m.Write || table%wordSize != 0 || s.Process.ModuleAt(table) != nil {
		return 0
	}
	if _, inHeap := s.Block(table); inHeap {
		return 0
	}
	ends := 0
	for i, next := 1, firstStableSize; ; i++ {
		if i == next {
			size, next = next, next*2
		}
		slot := table + memory.Address(i*wordSize)
		entry := s.word(slot)
		switch {
		case slot >= m.End, i <= ownStablePointers && s.Process.ModuleAt(entry) == nil:
			return size
		case entry == 0: // The end of the list of free entries.
			if ends++; ends > 1 {
				return size
			}
		case table <= entry && entry < m.End: // A link in that list.
			if entry%wordSize != 0 {
				return size
			}
		default:
			if _, err := s.At(entry); err != nil {
				return size
			}
		}
	}
}
