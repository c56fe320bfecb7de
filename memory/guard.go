package memory

import (
	"errors"
	"runtime/debug"
)

// ErrFault is what [Guard] returns when borrowed bytes have gone away.
var ErrFault = errors.New("the file shrank, or its disk failed, while it was being read")

// Guard runs read and returns its error. Bytes that are borrowed from a mapped
// file vanish if the file shrinks, and touching them would end the process;
// under Guard it ends read with [ErrFault] instead.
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
			panic(cause)
		}
	}()
	return read()
}
