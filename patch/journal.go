package patch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// A journal lists the changes to the target, in a private mapping of its own, so
// that a fork has a true copy. The mapping's name is how a later session finds it.
type journal struct {
	start  memory.Address
	length int
}

// A change is a record of the journal, which ends at the first of Size 0.
type change struct {
	Address, Size uint64
	Old, New      [memory.WordSize]byte
}

const (
	journalName = "bonnet-journal"
	changeSize  = 32
	maxChanges  = 1 << 20
)

func (s *Session) openJournal() (err error) {
	for _, m := range s.control.Process().Mappings {
		if m.Path == memfdPrefix+journalName {
			s.journal.start = m.Start
			s.Leftovers, err = s.undo()
			return err
		}
	}
	// The page after the last change ends a full journal.
	s.journal.start, _, err = s.mapFile(journalName, maxChanges*changeSize+pageSize, false)
	return err
}

// WriteWord replaces an aligned word, even a read-only one, until [Session.Restore].
// If the program itself has changed the word by then, it is left so.
func (s *Session) WriteWord(addr memory.Address, value uint64) (old uint64, err error) {
	if addr%memory.WordSize != 0 {
		return 0, fmt.Errorf("%v is not the address of an aligned word", addr)
	}
	c := change{Address: uint64(addr), Size: memory.WordSize}
	le.PutUint64(c.New[:], value)
	err = s.Change(func() error {
		if err := s.Read(addr, c.Old[:]); err != nil {
			return err
		}
		return s.apply([]change{c})
	})
	return le.Uint64(c.Old[:]), err
}

// apply notes the changes and then makes them. None crosses a page, so each is
// made wholly or not at all.
func (s *Session) apply(changes []change) error {
	if s.journal.length+len(changes) > maxChanges {
		return fmt.Errorf("a process can hold no more than %d patches", maxChanges)
	}
	records, _ := binary.Append(nil, le, changes) // Its size is fixed.
	if err := s.Write(s.journal.start.Add(int64(s.journal.length)*changeSize), records); err != nil {
		return err
	}
	s.journal.length += len(changes)
	for _, c := range changes {
		if err := s.Write(memory.Address(c.Address), c.New[:c.Size]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) readJournal() (changes []change, err error) {
	page, records := make([]byte, pageSize), make([]change, pageSize/changeSize)
	for at := s.journal.start; len(changes) <= maxChanges; at += pageSize {
		if err := s.Read(at, page); err != nil {
			return nil, err
		}
		_, _ = binary.Decode(page, le, records) // The sizes agree.
		for _, c := range records {
			if c.Size == 0 || c.Size > memory.WordSize {
				return changes, nil
			}
			changes = append(changes, c)
		}
	}
	return nil, errors.New("its journal of patches is damaged")
}

// undo reverts the changes that are still in place, and empties the journal.
func (s *Session) undo() (undone int, err error) {
	changes, err := s.readJournal()
	if err != nil {
		return 0, err
	}
	for _, c := range slices.Backward(changes) {
		now := make([]byte, c.Size)
		if s.Read(memory.Address(c.Address), now) != nil || !bytes.Equal(now, c.New[:c.Size]) {
			continue // It was never made, or its library was unloaded.
		}
		if err := s.Write(memory.Address(c.Address), c.Old[:c.Size]); err != nil {
			return undone, err
		}
		undone++
	}
	// From the end, so that a kill leaves no record beyond the first blank one.
	for page := (len(changes)*changeSize - 1) / pageSize; page >= 0; page-- {
		if err := s.Write(s.journal.start.Add(int64(page)*pageSize), make([]byte, pageSize)); err != nil {
			return undone, err
		}
	}
	s.journal.length = 0
	clear(s.patched)
	return undone, nil
}
