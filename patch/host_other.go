//go:build !linux

package patch

import (
	"os"
	"sync/atomic"
)

// No session begins on these systems, so none of this runs.

func watchExit(int) (*exitWatch, error)     { return nil, supported() }
func mapHere(*os.File, int) ([]byte, error) { return nil, supported() }
func unmap([]byte) error                    { return supported() }
func own(*atomic.Uint32) (func(), error)    { return nil, supported() }
func futexWait(*atomic.Uint32, uint32)      {}
func futexWake(*atomic.Uint32)              {}
