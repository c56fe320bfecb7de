package objects

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/memory"
)

// Offsets in generation, from rts/storage/GC.h. The threaded runtime has a lock in the middle, so the last fields are
// placed from the end.
const (
	generationThreads = 104
	generationWeaks   = 112
	generationTo      = 120

	generationOldBlocksFromEnd  = -80
	generationOldThreadsFromEnd = -16

	smallestGeneration, largestGeneration = 200, 512
	maxGenerations                        = 64
)

// Offsets in Capability, from rts/Capability.h.
const (
	capabilityRegisters   = 24
	capabilityCurrentTSO  = capabilityRegisters + 872
	capabilityNursery     = capabilityRegisters + 880
	capabilityRunningTask = 952
	capabilityInHaskell   = 960
	// Its list of weak pointers moves between these with nearly every version.
	capabilityWeaksFrom, capabilityWeaksTo = 1016, 1240
)

// A scheduler is the runtime's own records of its threads.
type scheduler struct {
	*closure.Runtime
	generations  []memory.Address // The youngest first.
	threads      []thread
	capabilities []memory.Address
	listed       map[memory.Address]bool
}

type thread struct {
	closure.Thread
	address memory.Address
}

// word reads a field of one of the runtime's records. One that cannot be read is 0, which no check accepts.
func (s *scheduler) word(addr memory.Address) memory.Address {
	word, _ := memory.Uint64(s.Process, addr)
	return memory.Address(word)
}

// findGenerations returns [closure.ErrCollecting] if they show a collection under way.
func findGenerations(rt *closure.Runtime) (*scheduler, error) {
	s := &scheduler{Runtime: rt, listed: map[memory.Address]bool{}}
	at := s.youngest()
	if at == 0 {
		return nil, errNoHeap
	}
	for ; !slices.Contains(s.generations, at); at = s.word(at + generationTo) {
		if n := len(s.generations); at == 0 || n == maxGenerations || uint32(s.word(at)) != uint32(n) {
			return nil, fmt.Errorf("its generations are not laid out as in GHC %s", rt.Version)
		}
		s.generations = append(s.generations, at)
	}
	if len(s.generations) == 1 {
		return s, nil
	}
	size := s.generations[1] - s.generations[0]
	if size < smallestGeneration || size > largestGeneration {
		return nil, fmt.Errorf("its generations are not laid out as in GHC %s", rt.Version)
	}
	for _, g := range s.generations {
		_, parked := rt.Block(s.word((g + size).Add(generationOldThreadsFromEnd)))
		if s.word((g+size).Add(generationOldBlocksFromEnd)) != 0 || parked && g == s.generations[0] {
			return nil, closure.ErrCollecting
		}
	}
	return s, nil
}

// youngest finds generation 0 through a block that belongs to it, as the nursery's do.
func (s *scheduler) youngest() memory.Address {
	for start := range megablockGroups(s.Runtime) {
		for b := range blocksOf(s.Runtime, start) {
			if !b.Unused && b.Generation == 0 && b.Owner != 0 && uint32(s.word(b.Owner)) == 0 {
				return b.Owner
			}
		}
	}
	return 0
}

// listThreads adds a list of threads, until it has as many as limit.
func (s *scheduler) listThreads(at memory.Address, limit int) error {
	for !s.listed[at] && len(s.threads) < limit {
		c, err := s.At(at)
		if err != nil {
			return fmt.Errorf("its list of threads is damaged: %w", err)
		}
		if c.Type.IsConstructor() { // END_TSO_QUEUE
			break
		}
		t, err := c.Thread()
		if err != nil {
			return err
		}
		s.listed[at], s.threads = true, append(s.threads, thread{t, at})
		if t.Capability != 0 && !slices.Contains(s.capabilities, t.Capability) && len(s.capabilities) < maxCapabilities {
			s.capabilities = append(s.capabilities, t.Capability)
		}
		at = t.Next
	}
	return nil
}

const maxCapabilities = 1024

func (s *scheduler) listGenerations(limit int) error {
	for _, g := range s.generations {
		if err := s.listThreads(s.word(g+generationThreads), len(s.threads)+limit); err != nil {
			return err
		}
	}
	return nil
}

// listNonMoving adds the threads that the non-moving collector keeps in variables of its own. It returns all that
// variables point to in its blocks, among which are its lists of weak pointers.
func (s *scheduler) listNonMoving(globals []memory.Address, limit int) (heads []memory.Address) {
	for _, word := range globals {
		if b, ok := s.Block(word); ok && b.NonMoving && !b.Unused {
			_ = s.listThreads(word, len(s.threads)+limit) // Most variables hold something else.
			heads = append(heads, word)
		}
	}
	return heads
}

var errNoThreads = errors.New("it has no Haskell threads: it was collecting garbage, starting or ending")

// running returns the TSO that a capability is running, or 0.
func (s *scheduler) running(capability memory.Address) memory.Address {
	if uint8(s.word(capability+capabilityInHaskell)) != 1 {
		return 0
	}
	return s.word(capability + capabilityCurrentTSO)
}

// globals returns the words of the runtime's zero-initialised variables that are not zero now.
func (s *scheduler) globals() (words []memory.Address) {
	for _, segment := range s.Module.Image.Segments {
		start := s.Module.Bias + segment.Address
		end := start + memory.Address(min(segment.Size, segment.FileSize+maxGlobals))
		for at := (start + memory.Address(segment.FileSize)).Align(wordSize); segment.Writable && at < end; at += wordSize {
			if word := s.word(at); word != 0 {
				words = append(words, word)
			}
		}
	}
	return words
}

const maxGlobals = 256 << 20

// weakAt returns the weak pointer at an address, even one that has been finalized.
func (s *scheduler) weakAt(addr memory.Address) (closure.Closure, bool) {
	if addr == 0 {
		return closure.Closure{}, false
	}
	c, err := s.At(addr)
	return c, err == nil && (c.Type == infotable.Weak || c.Name.Name == "DEAD_WEAK")
}

// newWeaks returns the first of the weak pointers that a capability has made since the last collection, or 0.
// The list is known by its head and its tail, which lie side by side.
func (s *scheduler) newWeaks(capability memory.Address) memory.Address {
	for at := capability + capabilityWeaksFrom; at < capability+capabilityWeaksTo; at += wordSize {
		if head, ok := s.weakAt(s.word(at)); ok {
			if _, ok := s.weakAt(s.word(at + wordSize)); ok {
				return head.Address
			}
		}
	}
	return 0
}
