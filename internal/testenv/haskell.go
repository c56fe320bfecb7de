package testenv

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// GHC is the version of a Haskell compiler.
type GHC string

// The compilers. All but the default are installed by scripts/test --slow, for slow tests only.
const (
	DefaultGHC GHC = "" // the toolchain's: 9.6.6
	GHC810     GHC = "8.10.7"
	GHC90      GHC = "9.0.2"
	GHC910     GHC = "9.10.3"
)

// GHCs returns every compiler, the default first.
func GHCs() []GHC { return []GHC{DefaultGHC, GHC810, GHC90, GHC910} }

// String returns a name that suits a subtest.
func (g GHC) String() string {
	if g == DefaultGHC {
		return "ghc"
	}
	return "ghc-" + string(g)
}

// Path returns the compiler's path. For any but the default, it first calls [Slow].
func (g GHC) Path(t testing.TB) string {
	t.Helper()
	if g != DefaultGHC {
		Slow(t)
	}
	path, err := g.find()
	must(t, err)
	return path
}

func (g GHC) find() (string, error) {
	if g == DefaultGHC {
		return findTool("ghc")
	}
	path, err := cachePath(g.String(), "ghc")
	if err == nil && !exists(path) {
		err = fmt.Errorf("GHC %s %w: scripts/ghcs provides it", string(g), errMissing)
	}
	return path, err
}

var defaultGHCVersion = sync.OnceValues(func() ([]byte, error) { return run("", "ghc", "--numeric-version") })

// Haskell describes a program to build with GHC, for x86-64 Linux. With nothing else set it is
// unoptimised, linked statically with the runtime that has no threads, and named App.
//
// A source is Haskell (.hs, named for its module) or C. The packages that ship with GHC can be
// imported. A program for [Start] must flush its "ready".
type Haskell struct {
	Sources []string          // paths of source files
	Text    map[string]string // more sources, as text by file name
	GHC     GHC
	Flags   []string // such as -O, -threaded, -dynamic, -rtsopts or -finfo-table-map
	Strip   bool     // every address stays as in the unstripped build
}

// BuildHaskell is [Build] for Haskell. With any compiler but the default, it first calls [Slow].
func BuildHaskell(t testing.TB, h Haskell) string {
	t.Helper()
	if h.GHC != DefaultGHC {
		Slow(t)
	}
	path, err := h.Build()
	must(t, err)
	return path
}

// Build is [BuildHaskell] for callers that are not tests.
func (h Haskell) Build() (string, error) {
	const program = "App"
	ghc, err := h.GHC.find()
	if err != nil {
		return "", err
	}
	version, err := defaultGHCVersion() // the others have theirs in their path
	if err != nil {
		return "", err
	}
	files, err := readSources(h.Sources, h.Text)
	if err != nil {
		return "", err
	}
	sources := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return strings.HasSuffix(name, ".h") })
	files["ghc-version"] = string(version)
	r := &recipe{Files: files}
	r.add(ghc, words("-v0", "-package-env", "-", "-o", program), h.Flags, sources)
	dir, err := r.make()
	if err == nil && h.Strip {
		r = &recipe{}
		r.add("llvm-strip", words(filepath.Join(dir, program), "-o", program))
		dir, err = r.make()
	}
	return filepath.Join(dir, program), err
}
