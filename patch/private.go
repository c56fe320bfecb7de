package patch

import (
	"fmt"
	"math"

	"github.com/bonnet/bonnet/memory"
)

// Private adds size bytes of zeros that the target's stubs can write, and that it
// shares with no one. A fork gets a copy, or else zeros again.
func (s *Session) Private(size int, wipeOnFork bool) (addr memory.Address, err error) {
	const sysMadvise, adviseWipeOnFork = 28, 18
	err = s.Change(func() error {
		at, err := s.syscall(sysMmap, "", 0, uint64(size), protRead|protWrite, mapPrivate|mapAnonymous|mapNoReserve, math.MaxUint64, 0)
		if addr = memory.Address(at); err == nil && wipeOnFork {
			_, err = s.syscall(sysMadvise, "", at, uint64(size), adviseWipeOnFork)
		}
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("it could not map %d private bytes: %w", size, err)
	}
	return addr, nil
}
