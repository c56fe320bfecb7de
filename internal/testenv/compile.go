package testenv

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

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
	imports, err := f.buildLibraries(&c)
	if err != nil {
		return c, err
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
		action, output := f.swiftAction()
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

// buildLibraries builds the fixture's libraries for c, and returns the flags that find their modules.
func (f Fixture) buildLibraries(c *compiled) (imports []string, err error) {
	for _, library := range f.Libraries {
		library.Kind, library.Target = Library, f.Target
		module, err := library.compile()
		if err != nil {
			return nil, err
		}
		path, err := library.link(module)
		if err != nil {
			return nil, err
		}
		imports, c.libraries = append(imports, "-I", module.dir), append(c.libraries, path)
	}
	return imports, nil
}

// swiftAction returns the flag that tells swiftc what to make, and the name of that file.
func (f Fixture) swiftAction() (flag, output string) {
	switch {
	case f.Kind == IR:
		return "-emit-ir", f.Module + ".ll"
	case f.Kind == Library && f.Debug && !f.Optimize && !f.Target.MachO():
		// Here the driver also wraps the module for the debugger, in an object of the module's name.
		return "-c", f.Module + "-code.o"
	}
	return "-c", f.Module + ".o"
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
