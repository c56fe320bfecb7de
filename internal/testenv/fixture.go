package testenv

import (
	"cmp"
	"fmt"
	"path/filepath"
	"testing"
)

// Kind is what a [Fixture] is built into.
type Kind int

// The kinds of fixture.
const (
	Executable Kind = iota
	Library         // a shared library
	Object          // one object file: of all the Swift sources, or of a single other source
	IR              // the Swift sources as LLVM IR text
)

// bridgingHeader is the source whose declarations a fixture's Swift code sees.
const bridgingHeader = "Bridging.h"

// Fixture describes a binary to build from source. With nothing else set, it is
// an unoptimised executable of module App for x86-64 Linux.
//
// A source is Swift (.swift), C (.c), Objective-C (.m) or a header, by its name.
// Swift sees the declarations of a header named Bridging.h. The Mac targets have
// no Foundation: for NSObject, import ObjectiveC or <objc/NSObject.h>.
type Fixture struct {
	Sources []string          // paths of source files
	Text    map[string]string // more sources, as text by file name
	Module  string
	Target  Target
	Kind    Kind

	Optimize     bool // -O in place of -Onone
	Debug        bool // -g; a linked Mach-O file gets a .dSYM beside it
	Strip        bool // every address stays as in the unstripped build
	StaticStdlib bool // LinuxAMD64 only
	ClassicBinds bool // Mach-O only: in place of chained fixups

	Flags     []string  // for swiftc
	CFlags    []string  // for clang
	LinkFlags []string  // for the linker itself
	Libraries []Fixture // to import and link; their Kind and Target are set for you
}

// Build returns the path of the fixture's binary, building it unless it is in
// the user's cache. Other tests share the file: copy it before changing it.
func Build(t testing.TB, f Fixture) string {
	t.Helper()
	path, err := f.build()
	must(t, err)
	return path
}

func (f Fixture) build() (string, error) {
	f.Module = cmp.Or(f.Module, "App")
	if f.Target == MacUniversal {
		return f.buildUniversal()
	}
	c, err := f.compile()
	if err != nil {
		return "", err
	}
	if f.Kind == Executable || f.Kind == Library {
		return f.link(c)
	}
	if len(c.outputs) != 1 {
		return "", fmt.Errorf("the sources compile into %d files, want 1", len(c.outputs))
	}
	if !f.Strip {
		return c.outputs[0], nil
	}
	var r recipe
	r.add("llvm-strip", words("--discard-all", c.outputs[0], "-o", f.fileName()))
	return f.result(&r)
}

func (f Fixture) buildUniversal() (string, error) {
	var thin []string
	for _, f.Target = range []Target{MacAMD64, MacARM64} {
		path, err := f.build()
		if err != nil {
			return "", err
		}
		thin = append(thin, path)
	}
	var r recipe
	r.add("llvm-lipo", words("-create", "-output", f.fileName()), thin)
	if f.Debug && f.Kind != Object {
		dwarf := ".dSYM/Contents/Resources/DWARF/" + f.fileName()
		r.add("cp", words("-R", thin[0]+".dSYM", "."))
		r.add("llvm-lipo", words("-create", "-output", f.fileName()+dwarf, thin[0]+dwarf, thin[1]+dwarf))
	}
	return f.result(&r)
}

// result follows a recipe whose product is the fixture's file.
func (f Fixture) result(r *recipe) (string, error) {
	dir, err := r.make()
	return filepath.Join(dir, f.fileName()), err
}

func (f Fixture) fileName() string {
	switch {
	case f.Kind == Object:
		return f.Module + ".o"
	case f.Kind == Library && f.Target.MachO():
		return "lib" + f.Module + ".dylib"
	case f.Kind == Library:
		return "lib" + f.Module + ".so"
	}
	return f.Module
}
