package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/bonnet/bonnet/internal/render"
)

// copyProgress returns what draws a bar on a terminal while a long copy lasts.
func copyProgress() func(done, total uint64) {
	if !render.ObeysEscapes(os.Stderr) {
		return nil
	}
	return func(done, total uint64) { drawProgress("copying", done, total) }
}

// drawProgress draws a bar on standard error, and erases it once the work is done.
func drawProgress(activity string, done, total uint64) {
	const width, eraseLine = 30, "\r\x1b[K"
	fmt.Fprint(os.Stderr, eraseLine)
	if done == 0 && total == 1 { // a stage that cannot tell how far it has come
		fmt.Fprintf(os.Stderr, "%s...", activity)
	} else if done < total {
		fmt.Fprintf(os.Stderr, "%s [%-*s] %d%%", activity, width, strings.Repeat("#", int(done*width/total)), done*100/total)
	}
}
