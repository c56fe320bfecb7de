package cli

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// guarded runs a command, and turns a panic in it or in its workers into an error that
// asks for a bug report. With GOTRACEBACK set, a panic shows its whole stack as usual.
func guarded(run func() error) error {
	var first atomic.Pointer[error]
	if os.Getenv("GOTRACEBACK") == "" {
		memory.HandlePanics(func(cause any) error {
			const request = "this is a bug in bonnet %s; please report it, with the command and if you can the input: %.200q at %s"
			bug := fmt.Errorf(request, version(), fmt.Sprint(cause), placeOfPanic())
			first.CompareAndSwap(nil, &bug)
			return bug
		})
	}
	err := memory.Guard(run)
	// An analysis may have taken the error for damage, and carried on.
	if bug := first.Load(); bug != nil {
		return *bug
	}
	return err
}

// placeOfPanic returns the line that started the panic now under way.
func placeOfPanic() string {
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack[:])])
	place, panicked := "an unknown place", false
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch {
		case frame.Function == "runtime.gopanic": // There are several if it was raised again, and the last is the first.
			panicked = true
		case panicked && !strings.HasPrefix(frame.Function, "runtime."):
			place, panicked = fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line), false
		}
	}
	return place
}
