package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// inForeground reports whether a key such as Ctrl-C signals our process group, and
// so reaches a launched program without our help.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetUint32(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && int(group) == unix.Getpgrp()
}
