package compiler

import (
	"context"
	"os/exec"
)

// runDriver runs swiftc. An interrupt reaches its jobs through the console.
func runDriver(_ context.Context, driver *exec.Cmd, _ string) error { return driver.Run() }
