package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/bonnet/bonnet/memory"
)

// writeWhole gives path the whole of what produce writes, or leaves it as it
// was: a failure or an interrupt leaves no half-written file.
func writeWhole(path string, produce func(io.Writer) error) error {
	return writeWholeWithin(fs.ModePerm, path, produce)
}

// writeWholeWithin is writeWhole for a file with no permissions beyond allowed.
func writeWholeWithin(allowed fs.FileMode, path string, produce func(io.Writer) error) error {
	mode := 0o666 & allowed
	if old, err := os.Stat(path); err == nil {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil || !old.Mode().IsRegular() {
			// A device or a pipe cannot be replaced.
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, mode)
			if err != nil {
				return err
			}
			return fill(file, produce)
		}
		path, mode = resolved, old.Mode()&allowed
	}
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".bonnet-%016x", rand.Uint64()))
	var file *os.File
	var creating sync.Mutex
	defer onInterrupt(func(status exitStatus) {
		// This is never unlocked, or the draft could appear between its removal and the exit.
		creating.Lock()
		if os.Remove(draft) != nil { // Windows does not remove a file that is open.
			_ = file.Close()
			_ = os.Remove(draft)
		}
		os.Exit(int(status))
	})()
	creating.Lock()
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	creating.Unlock()
	if err == nil {
		err = fill(file, produce)
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(draft) // it may never have been made
	if failed := (*fs.PathError)(nil); errors.As(err, &failed) && failed.Path == draft {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	}
	return err
}

// fill writes and closes a file. A report borrows from its input, which may shrink meanwhile.
func fill(file *os.File, produce func(io.Writer) error) error {
	if err := memory.Guard(func() error { return produce(file) }); err != nil {
		_ = file.Close() // the first error is the cause
		return err
	}
	return file.Close()
}

// onInterrupt calls handle, with the status to exit with, if a signal would end the
// process before stop is called.
func onInterrupt(handle func(exitStatus)) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	var handling sync.WaitGroup
	handling.Go(func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			handle(exitStatus(128 + received))
		}
	})
	return func() {
		signal.Stop(signals)
		close(signals)
		handling.Wait() // or the caller could start another file while the process exits
	}
}
