package patch

import (
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// Owner returns the address in the target of a 32-bit word that tells a stub whether
// to wait for us. Its low 30 bits become 0 on [Session.Restore], or if we are killed.
func (s *Session) Owner() memory.Address { return s.gate.address }

// SleepWhile sleeps if a word of [Shared] memory holds value, until a stub wakes
// it as a futex. It may return early.
func SleepWhile(word *atomic.Uint32, value uint32) { futexWait(word, value) }

// Wake wakes all that sleep on a word of [Shared] memory, here or in the target.
func Wake(word *atomic.Uint32) { futexWake(word) }
