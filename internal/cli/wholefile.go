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
	"sync/atomic"
	"syscall"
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
			return writeFile(path, os.O_TRUNC, mode, produce)
		}
		path, mode = resolved, old.Mode()&allowed
	}
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".bonnet-%016x", rand.Uint64()))
	var opened atomic.Pointer[os.File]
	defer onInterrupt(func(status exitStatus) {
		if os.Remove(draft) != nil { // Windows does not remove a file that is open.
			_ = opened.Load().Close()
			_ = os.Remove(draft)
		}
		os.Exit(int(status))
	})()
	err := writeFile(draft, os.O_CREATE|os.O_EXCL, mode, func(w io.Writer) error {
		opened.Store(w.(*os.File))
		return produce(w)
	})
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

func writeFile(path string, flags int, mode fs.FileMode, produce func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	if err := produce(file); err != nil {
		_ = file.Close() // the first error is the cause
		return err
	}
	return file.Close()
}

// onInterrupt calls handle, with the status to exit with, if a signal would end the
// process before stop is called.
func onInterrupt(handle func(exitStatus)) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			handle(exitStatus(128 + received))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
