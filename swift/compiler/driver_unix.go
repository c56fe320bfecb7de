//go:build unix

package compiler

import (
	"context"
	"os"
	"os/exec"
)

// runDriver runs swiftc. Its jobs have process groups of their own, so they outlive a
// cancelled driver, and make their folder again to write in. A shell is then left to
// remove it when the last of them has closed a pipe that they all inherit.
func runDriver(ctx context.Context, driver *exec.Cmd, folder string) error {
	ended, running, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ended.Close()
	defer running.Close()
	driver.ExtraFiles = []*os.File{running}
	if err = driver.Run(); ctx.Err() != nil {
		sweeper := exec.Command("/bin/sh", "-c", `trap '' INT HUP; read -r _; command -p rm -rf -- "$0"`, folder)
		if sweeper.Stdin = ended; sweeper.Start() == nil {
			go func() { _ = sweeper.Wait() }() // No one is left to tell.
		}
	}
	return err
}
