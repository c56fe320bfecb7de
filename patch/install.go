package patch

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// An Entry asks for a stub at the start of a function.
type Entry struct {
	Module  *process.Module
	Address memory.Address // In the target.
	Size    uint64         // The function's; if 0, it is taken from .eh_frame or a symbol.
	// Stub returns the code to run first, which will lie at the given address, near
	// the module. It finds the stack and registers as the function would. If it runs
	// off its end, the function follows. Stub may be called more than once.
	Stub func(at memory.Address) []byte
}

// Installed is what became of an [Entry].
type Installed struct {
	Stub     memory.Address
	Original memory.Address // Calling it runs the function without the stub. It is the stub's end.
	Refusal  error          // Why the entry was left alone, or nil.
}

// Jump returns code that goes to any address, and changes no register.
func Jump(to memory.Address) []byte {
	return le.AppendUint64([]byte{0xff, 0x25, 0, 0, 0, 0}, uint64(to)) // jmp *0(%rip)
}

// Install patches entries, all in one stop, and returns a result for each. One that
// cannot be patched safely is left alone, which is not an error.
func (s *Session) Install(entries []Entry) ([]Installed, error) {
	results := make([]Installed, len(entries))
	sites, err := survey(entries, results)
	if err != nil || len(sites) == 0 {
		return results, err
	}
	return results, s.Change(func() error {
		maps.DeleteFunc(s.patched, func(_ memory.Address, m *process.Module) bool { return !slices.Contains(s.Modules(), m) })
		var changes []change
		moves := map[memory.Address]memory.Address{}
		for _, site := range sites {
			result := &results[site.index]
			if result.Refusal = s.checkUntouched(site); result.Refusal != nil {
				continue
			}
			if err := s.placeStub(site, entries[site.index].Stub, result, moves); err != nil {
				return err
			}
			if result.Refusal != nil {
				continue
			}
			c := change{Address: uint64(site.address), Size: jumpLength}
			copy(c.Old[:], site.text[:jumpLength])
			copy(c.New[:], appendJump(nil, site.address, result.Stub))
			changes = append(changes, c)
			for i := range memory.Address(jumpLength) {
				s.patched[site.address+i] = site.module
			}
		}
		if err := s.moveThreads(moves); err != nil {
			return err
		}
		return s.apply(changes)
	})
}

// checkUntouched fails unless the target's code is what the survey saw in the file.
func (s *Session) checkUntouched(site *site) error {
	if s.patched[site.address] != nil || s.patched[site.address+jumpLength-1] != nil {
		return errors.New("it is patched already")
	}
	now := make([]byte, len(site.text))
	if err := s.Read(site.address, now); err != nil {
		return err
	}
	if !bytes.Equal(now, site.text) {
		return errors.New("its code differs from its file's, as if something else had patched it")
	}
	return nil
}

// placeStub writes a stub, followed by the instructions that its jump displaces.
func (s *Session) placeStub(site *site, stub func(memory.Address) []byte, result *Installed, moves map[memory.Address]memory.Address) error {
	for size := 1; ; {
		a, err := s.arenaFor(site.module, size)
		if err != nil {
			return err
		}
		code := stub(a.next)
		original := a.next.Add(int64(len(code)))
		moved, places, err := site.relocate(original)
		if err != nil {
			result.Refusal = fmt.Errorf("its first instructions cannot be moved: %w", err)
			return nil
		}
		if size = len(code) + len(moved); a.next.Add(int64(size)) > a.end {
			continue
		}
		delete(places, site.address) // A thread that is there takes the jump.
		maps.Copy(moves, places)
		result.Stub, result.Original = a.take(size), original
		return s.Write(result.Stub, slices.Concat(code, moved))
	}
}
