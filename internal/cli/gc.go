package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// restorePace ends the postponement, after the first collection.
var restorePace runtime.Cleanup

// postponeFirstCollection lets the heap reach about 100 MB before the collector
// first runs. Most commands end before that, and keep nearly all they allocate.
func postponeFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 2500 // of the runtime's smallest heap, 4 MB
	usual := debug.SetGCPercent(percent)
	restorePace = runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, usual)
}

// collectOften suits work on a few large arrays without pointers: a collection
// costs next to nothing, and lets one stage reuse the memory of the last.
func collectOften() { setPace(10) }

// collectLessOften follows collectOften for a stage that makes much short-lived garbage.
func collectLessOften() { setPace(50) }

func setPace(percent int) {
	if os.Getenv("GOGC") == "" {
		restorePace.Stop()
		debug.SetGCPercent(percent)
	}
}
