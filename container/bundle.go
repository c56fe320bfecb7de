package container

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A rank says how likely a thing is to be what a folder is about.
type rank int

const (
	nothing rank = iota
	debugData
	code
	application
)

// A choice is the binary that a file or folder stands for.
type choice struct {
	binary  *Binary // nil if none stands out.
	rank    rank
	missing error // Why there is none, if a bundle should have had one.
}

// best returns the choice of the highest rank, without a binary if it is tied.
func best(candidates []alias) (top choice) {
	for _, c := range candidates {
		switch {
		case c.rank > top.rank:
			top = c.choice
		case c.rank == top.rank && c.binary != top.binary:
			top = choice{rank: c.rank}
		}
	}
	return top
}

// A bundle is a folder, with what its name and its Info.plist say of it.
type bundle struct {
	Entry
	name     string // Within the container.
	info     bundleInfo
	children []alias // Those that hold code.
}

// executable returns the name of the bundle's own binary, if it should have one.
func (b *bundle) executable() string {
	switch extension := path.Ext(b.Name()); {
	case b.info.CFBundleExecutable != "":
		return b.info.CFBundleExecutable
	case extension == ".app", extension == ".appex", extension == ".framework", extension == ".xctest":
		return strings.TrimSuffix(b.Name(), extension)
	}
	return ""
}

// choose returns the folder's main binary, given all those below it.
func (b *bundle) choose(binaries []*Binary, arch string) choice {
	chosen := best(b.children)
	contents, isMacBundle := b.child("Contents")
	switch {
	case b.info.AvailableLibraries != nil && len(binaries) > 0:
		chosen = b.chooseLibrary(arch)
	case isMacBundle && contents.missing != nil:
		chosen = contents
	case b.executable() != "":
		chosen = b.chooseExecutable(binaries)
	}
	switch {
	case len(binaries) == 0:
		chosen.rank = nothing
	case path.Ext(b.Name()) == ".app":
		chosen.rank = application
	case path.Ext(b.Name()) == ".dSYM":
		chosen.rank = debugData
	}
	return chosen
}

func (b *bundle) child(name string) (choice, bool) {
	for _, child := range b.children {
		if sameName(path.Base(child.name), name) {
			return child.choice, true
		}
	}
	return choice{}, false
}

// chooseExecutable looks where iOS and macOS keep a bundle's binary. One of
// another name serves if it is alone there, as bundles get renamed.
func (b *bundle) chooseExecutable(binaries []*Binary) choice {
	var placed []*Binary
	for _, binary := range binaries {
		if !holdsExecutables(path.Dir(strings.TrimPrefix(binary.Name, b.name+"/"))) {
			continue
		}
		if sameName(binary.Entry.Name(), b.executable()) {
			return choice{binary: binary, rank: code}
		}
		placed = append(placed, binary)
	}
	if b.info.CFBundleExecutable == "" {
		if contents, ok := b.child("Contents"); ok && slices.Contains(placed, contents.binary) {
			return contents
		}
		if len(placed) == 1 {
			return choice{binary: placed[0], rank: code}
		}
	}
	return b.lacks(fmt.Errorf("its executable %q is missing, a symbolic link or not a binary", b.executable()))
}

// holdsExecutables reports whether a bundle may keep its own binary in a folder of its.
func holdsExecutables(folder string) bool {
	return folder == "." || folder == "MacOS" || folder == "Contents/MacOS" || path.Dir(folder) == "Versions"
}

// lacks returns the choice of a bundle that should have had a binary.
func (b *bundle) lacks(why error) choice { return choice{rank: code, missing: about(b.Entry, why)} }

// withoutLinkCopies drops what were a macOS framework's symbolic links, where an
// archiver has made copies of them.
func withoutLinkCopies(dir Entry, entries []Entry) []Entry {
	isVersions := func(e Entry) bool { return e.isDir && e.Name() == "Versions" }
	if isVersions(dir) && len(entries) > 1 {
		return slices.DeleteFunc(entries, func(e Entry) bool { return e.Name() == "Current" })
	}
	if i := slices.IndexFunc(entries, isVersions); i >= 0 && path.Ext(dir.Name()) == ".framework" {
		return entries[i : i+1]
	}
	return entries
}

// sameName compares names as a Mac does, which may store "é" as two characters.
func sameName(a, b string) bool { return norm.NFC.String(a) == norm.NFC.String(b) }
