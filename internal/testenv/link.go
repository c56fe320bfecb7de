package testenv

import "path/filepath"

// link makes an executable or a library of a compiled fixture.
func (f Fixture) link(c compiled) (string, error) {
	var rpaths []string
	for _, library := range c.libraries {
		rpaths = append(rpaths, "-rpath", filepath.Dir(library))
	}
	var r recipe
	if f.Target.MachO() {
		f.linkMachO(&r, c, rpaths)
	} else {
		f.linkELF(&r, c, rpaths)
	}
	return f.result(&r)
}

func (f Fixture) linkELF(r *recipe, c compiled, rpaths []string) {
	name := f.fileName()
	var linker []string
	for _, piece := range [][]string{words("--build-id"), when(f.Kind == Library, "-soname", name), rpaths, c.libraries, f.LinkFlags} {
		for _, arg := range piece {
			linker = append(linker, "-Xlinker", arg)
		}
	}
	if c.hasSwift {
		r.add("swiftc", c.flags.swift, c.outputs, words("-o", name), linker,
			when(f.Kind == Library, "-emit-library"), when(f.StaticStdlib, "-static-stdlib"))
	} else {
		r.add("clang", c.flags.clang, c.outputs, words("-fuse-ld=lld", "-o", name), linker,
			when(f.Kind == Library, "-shared"))
	}
	if f.Strip {
		r.add("llvm-strip", words("--strip-all", name))
	}
}

// linkMachO leaves the runtime's symbols to be looked up by name, as there is no Apple library to link against.
func (f Fixture) linkMachO(r *recipe, c compiled, rpaths []string) {
	name := f.fileName()
	// Swift's own ld64.lld is too old for -objc_relative_method_lists.
	r.add("ld64.lld-19", c.outputs, c.libraries, rpaths,
		words("-o", name, "-arch", targets[f.Target].arch, "-platform_version", "macos", macOSVersion, macOSVersion,
			"-undefined", "dynamic_lookup", "-ignore_auto_link"),
		when(f.ClassicBinds, "-no_fixup_chains"), when(!f.ClassicBinds, "-fixup_chains"),
		when(f.Kind == Library, "-dylib", "-install_name", "@rpath/"+name),
		// Apple's strip prunes an executable's export trie, and llvm-strip does not.
		when(f.Kind == Executable && f.Strip, "-exported_symbol", "__mh_execute_header"),
		f.LinkFlags)
	if f.Debug {
		r.add("dsymutil", words(name))
	}
	if f.Strip {
		r.add("llvm-strip", words("--strip-debug", "--discard-all", name))
	}
}
