//go:build !linux

package process

import (
	"errors"
	"os/exec"
)

var errNoControl = errors.New("a running process can be changed only on Linux")

// TakeControl returns a Control of a running process, which it does not yet stop.
func TakeControl(int) (Control, error) { return nil, errNoControl }

// StartStopped starts cmd, and returns it stopped before its first instruction.
func StartStopped(*exec.Cmd) (Control, error) { return nil, errNoControl }
