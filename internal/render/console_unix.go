//go:build unix

package render

import "os"

// enableEscapes has nothing to do, as a terminal always obeys them.
func enableEscapes(*os.File) bool { return true }
