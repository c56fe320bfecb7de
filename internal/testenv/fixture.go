package testenv

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// compiled is a fixture before linking. Fixtures that differ only in how they are linked share it.
type compiled struct {
	dir       string // holds the outputs and the .swiftmodule
	outputs   []string
	hasSwift  bool
	libraries []string
	flags     targetFlags
}

func (f Fixture) compile() (compiled, error) {
	var c compiled
	sourceDir, names, err := f.stageSources()
	if err != nil {
		return c, err
	}
	if c.flags, err = f.Target.flags(); err != nil {
		return c, err
	}
	var imports []string
	for _, library := range f.Libraries {
		library.Kind, library.Target = Library, f.Target
		module, err := library.compile()
		if err != nil {
			return c, err
		}
		path, err := library.link(module)
		if err != nil {
			return c, err
		}
		imports, c.libraries = append(imports, "-I", module.dir), append(c.libraries, path)
	}

	var r recipe
	var swiftSources []string
	for _, name := range names {
		source := filepath.Join(sourceDir, name)
		switch filepath.Ext(name) {
		case ".swift":
			swiftSources = append(swiftSources, source)
		case ".h":
		default:
			if f.Kind != IR {
				r.add("clang", c.flags.clang, words("-c", "-fPIC", source, "-o", name+".o"),
					when(f.Optimize, "-O2"), when(f.Debug, "-g"), f.CFlags)
				c.outputs = append(c.outputs, name+".o")
			}
		}
	}
	if c.hasSwift = len(swiftSources) > 0; c.hasSwift {
		action, output := "-c", f.Module+".o"
		if f.Kind == IR {
			action, output = "-emit-ir", f.Module+".ll"
		}
		r.add("swiftc", c.flags.swift, imports, swiftSources,
			words("-wmo", "-module-name", f.Module, action, "-o", output),
			when(f.Kind == Library, "-emit-module"),
			when(f.Kind != Executable && !slices.Contains(names, "main.swift"), "-parse-as-library"),
			when(slices.Contains(names, bridgingHeader), "-import-objc-header", filepath.Join(sourceDir, bridgingHeader)),
			when(f.Optimize, "-O"), when(f.Debug, "-g"), when(f.StaticStdlib, "-static-stdlib"), f.Flags)
		c.outputs = append(c.outputs, output)
	}
	c.dir, err = r.make()
	for i, name := range c.outputs {
		c.outputs[i] = filepath.Join(c.dir, name)
	}
	return c, err
}

// stageSources copies the sources into the cache, where debug information can
// point at them for good. It returns the folder and the files' sorted names.
func (f Fixture) stageSources() (dir string, names []string, err error) {
	files, err := readSources(f.Sources, f.Text)
	if err != nil {
		return "", nil, err
	}
	dir, err = (&recipe{Files: files}).make()
	return dir, slices.Sorted(maps.Keys(files)), err
}

// readSources returns the text of all a fixture's sources, by file name.
func readSources(paths []string, texts map[string]string) (map[string]string, error) {
	files := map[string]string{}
	maps.Copy(files, texts)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name := filepath.Base(path)
		if _, taken := files[name]; taken {
			return nil, fmt.Errorf("two sources are named %s", name)
		}
		files[name] = string(text)
	}
	if len(files) == 0 {
		return nil, errors.New("the fixture has no sources")
	}
	return files, nil
}
