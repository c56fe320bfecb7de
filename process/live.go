package process

import "fmt"

// Snapshot stops a process, copies its memory and lets it run on. However the
// caller ends meanwhile, SIGKILL included, the kernel resumes the target.
// It works on Linux alone.
func Snapshot(pid int, opts Options) (*Process, error) { return openLive(pid, opts, true) }

// Attach stops a process, and copies only the pages that are read. The target
// stays stopped until [Process.Resume] or Close, so call one as soon as the
// reading is done, and before anything that may block. It works on Linux alone.
func Attach(pid int, opts Options) (*Process, error) { return openLive(pid, opts, false) }

func openLive(pid int, opts Options, whole bool) (*Process, error) {
	p, err := readLive(pid, opts, whole)
	if err != nil {
		return nil, fmt.Errorf("process %d: %w", pid, err)
	}
	return p, nil
}
