package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// postponeFirstCollection lets the heap reach about 100 MB before the collector
// first runs. Most commands end before that, and keep nearly all they allocate.
func postponeFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 2500 // of the runtime's smallest heap, 4 MB
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, usual)
}
