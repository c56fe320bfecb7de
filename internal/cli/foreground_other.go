//go:build !linux

package cli

// inForeground is never asked here, where no program is launched.
func inForeground() bool { return false }
