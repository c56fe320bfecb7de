package memory

import (
	"errors"
	"runtime/debug"
)

// ErrFault is what [Guard] returns when borrowed bytes have gone away.
var ErrFault = errors.New("the file shrank, or its disk failed, while it was being read")

// Guard runs read and returns its error. Bytes that are borrowed from a mapped
// file vanish if the file shrinks, and touching them would end the process;
// under Guard it ends read with [ErrFault] instead. Any other panic is a bug,
// and goes on unless [HandlePanics] has been called.
//
// It covers the calling goroutine only, so each worker needs its own.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }: // Only a memory fault has this method.
			err = ErrFault
		default:
			if handlePanic == nil {
				panic(cause)
			}
			err = handlePanic(cause)
		}
	}()
	return read()
}

var handlePanic func(cause any) error

// HandlePanics makes every [Guard] end a panic with the error that handle returns. It is
// how a program survives a bug in a worker goroutine, which it cannot reach with recover.
// Call it before any work starts. handle runs on the stack that panicked.
func HandlePanics(handle func(cause any) error) { handlePanic = handle }
