package process

import (
	"errors"
	"io"
)

// ErrEnded says that a process is no longer there.
var ErrEnded = errors.New("there is no such process, or it has just ended; check its id with ps, outside any container that it runs in")

// A Control changes a running process: it is what package patch is built on.
// The process is traced only from Stop to Resume, and runs on however the caller
// ends. A Control is not safe for concurrent use.
type Control interface {
	// ReadAt and WriteAt reach any mapping, whatever its protection, stopped or not.
	// They fail once the process has ended or run another program.
	io.ReaderAt
	io.WriterAt

	// Process returns the modules, mappings and threads as of the last Stop. Its
	// memory cannot be read. A module that was unloaded stays open until Close.
	Process() *Process
	// Status returns the first word of a field of /proc/PID/status, or "".
	Status(field string) string
	// Path returns the path of a file in the process's folder of /proc.
	Path(name string) string

	// Stop stops every thread. The methods below need that.
	Stop() error
	// Resume lets them run on, if they are stopped.
	Resume()
	// SetRegisters sets a thread's general registers, given as in [Thread].
	SetRegisters(id int, registers []uint64) error
	// SignalMask returns the signals that a thread blocks.
	SignalMask(id int) (uint64, error)
	// SetSignalMask sets them.
	SetSignalMask(id int, mask uint64) error
	// FinishSyscall runs one thread to the end of its next system call, and returns
	// its registers there. It leaves the thread stopped where the kernel has yet to
	// decide whether to restart a call, as Stop does.
	FinishSyscall(id int) ([]uint64, error)

	// Close resumes the process and closes its modules.
	Close() error
}
