package patch

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// From <sys/mman.h>, for x86-64 whatever this is compiled for.
const (
	protRead, protWrite, protExec = 1, 2, 4

	mapShared, mapPrivate = 1, 2
	mapAnonymous          = 0x20
	mapNoReserve          = 0x4000
	mapFixedNoReplace     = 0x100000

	memfdCloseOnExec = 1
	memfdPrefix      = "/memfd:"
	pageSize         = 4096
)

// Shared is memory that both we and the target read and write. The target's forks
// share it too, and it outlasts them all. A page costs nothing until it is touched.
type Shared struct {
	Address memory.Address // In the target; at any distance from its code.
	Bytes   []byte         // Valid until the session's Close.
}

// Share adds size bytes of zeros to the target.
func (s *Session) Share(size int) (*Shared, error) { return s.share("bonnet", size) }

func (s *Session) share(name string, size int) (*Shared, error) {
	addr, data, err := s.mapFile(name, size, true)
	if err != nil {
		return nil, err
	}
	shared := &Shared{addr, data}
	s.shared = append(s.shared, shared)
	return shared, nil
}

// mapFile maps a new memfd into the target, and into this process too if it is shared.
func (s *Session) mapFile(name string, size int, shared bool) (addr memory.Address, data []byte, err error) {
	err = s.Change(func() (err error) {
		fd, err := s.syscall(sysMemfdCreate, name, 0, memfdCloseOnExec)
		if err != nil {
			return fmt.Errorf("it could not make a memfd: %w", err)
		}
		defer func() { _, closeErr := s.syscall(sysClose, "", fd); err = errors.Join(err, closeErr) }()
		file, err := os.OpenFile(s.control.Path("fd/"+strconv.FormatUint(fd, 10)), os.O_RDWR, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := file.Truncate(int64(size)); err != nil {
			return err
		}
		protection, flags := uint64(protRead), uint64(mapPrivate)
		if shared {
			protection, flags = protRead|protWrite, mapShared
		}
		at, err := s.syscall(sysMmap, "", 0, uint64(size), protection, flags|mapNoReserve, fd, 0)
		if err != nil {
			return fmt.Errorf("it could not map %d bytes: %w", size, err)
		}
		if addr = memory.Address(at); shared {
			data, err = mapHere(file, size)
		}
		return err
	})
	return addr, data, err
}

// An arena is executable memory that was added to the target.
type arena struct{ start, next, end memory.Address }

const (
	arenaSize     = 256 << 10
	codeAlignment = 64 // A cache line.
	lowestAddress = 1 << 20
)

// reaches reports whether a 32-bit offset leads from anywhere in a range to
// anywhere in a module, and back.
func reaches(start, end memory.Address, m *process.Module) bool {
	return max(end, m.End)-min(start, m.Start) < math.MaxInt32
}

// Place copies code or constants into the target, within a 32-bit offset of all of
// a module. The target can read and run them, and cannot write them.
func (s *Session) Place(near *process.Module, code []byte) (addr memory.Address, err error) {
	err = s.Change(func() error {
		a, err := s.arenaFor(near, len(code))
		if err != nil {
			return err
		}
		addr = a.take(len(code))
		return s.Write(addr, code)
	})
	return addr, err
}

func (a *arena) take(size int) memory.Address {
	addr := a.next
	a.next = addr.Add(int64(size)).Align(codeAlignment)
	return addr
}

func (s *Session) arenaFor(near *process.Module, size int) (*arena, error) {
	for _, a := range s.arenas {
		if a.next.Add(int64(size)) <= a.end && reaches(a.start, a.end, near) {
			return a, nil
		}
	}
	length := memory.Address(max(size, arenaSize)).Align(pageSize)
	reason := errors.New("the addresses around it are taken")
	for _, start := range freeRanges(s.control.Process().Mappings, near, length) {
		// What was mapped during this stop is not listed, so try what lies below too.
		for ; start >= lowestAddress && reaches(start, start+length, near); start -= length {
			if slices.ContainsFunc(s.arenas, func(a *arena) bool { return a.start < start+length && start < a.end }) {
				continue
			}
			at, err := s.syscall(sysMmap, "", uint64(start), uint64(length), protRead|protExec, mapPrivate|mapAnonymous|mapFixedNoReplace, math.MaxUint64, 0)
			if err == nil && memory.Address(at) == start {
				a := &arena{start, start, start + length}
				s.arenas = append(s.arenas, a)
				return a, nil
			}
			if err != nil && !errors.Is(err, os.ErrExist) {
				return nil, fmt.Errorf("it could not map memory for code: %w", err)
			}
		}
	}
	return nil, fmt.Errorf("there is no room for code near %s: %w", near.Path, reason)
}

// freeRanges returns where length bytes would fit near a module: below it if
// possible, and never where the heap or the stack is about to grow.
func freeRanges(mappings []process.Mapping, near *process.Module, length memory.Address) []memory.Address {
	const roomToGrow = 1 << 30
	var below, above []memory.Address
	free := memory.Address(lowestAddress)
	for _, m := range mappings {
		switch {
		case m.Start < free+length:
		case m.Start <= near.Start:
			below = append(below, m.Start-length)
		case m.Start-free > 2*roomToGrow:
			above = append(above, free+roomToGrow)
		case m.Path != "[stack]":
			above = append(above, m.Start-length)
		}
		free = max(free, m.End)
	}
	slices.Reverse(below)
	return append(below, above...)
}
