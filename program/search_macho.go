package program

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bonnet/bonnet/image"
)

const frameworkSuffix = ".framework"

// machOCandidates lists the paths that dyld(1) tries for a library.
func (l *loader) machOCandidates(name string, parent *loaded) (paths []string) {
	rest, relative := strings.CutPrefix(name, "@rpath/")
	if !relative {
		return frameworkLayouts(l.expandMachO(name, parent))
	}
	for owner := parent; owner != nil; owner = owner.parent {
		for _, folder := range owner.RunPaths {
			paths = append(paths, frameworkLayouts(filepath.Join(l.expandMachO(folder, owner), rest))...)
		}
	}
	if l.main.Kind != image.Executable {
		// Whatever loads this library has a run path that reaches its folder.
		beside := l.main.folder()
		if bundle, ok := frameworkOf(l.main.path); ok {
			beside = filepath.Dir(bundle)
		}
		paths = append(paths, frameworkLayouts(filepath.Join(beside, rest))...)
	}
	return paths
}

func (l *loader) expandMachO(path string, owner *loaded) string {
	if rest, ok := strings.CutPrefix(path, "@loader_path"); ok {
		return filepath.Join(owner.folder(), rest)
	}
	if rest, ok := strings.CutPrefix(path, "@executable_path"); ok {
		return filepath.Join(l.main.folder(), rest)
	}
	return l.root.hostPath(path)
}

// frameworkLayouts returns path, and the other places where a framework's binary
// is left when an archive has dropped or flattened its symbolic links.
func frameworkLayouts(path string) []string {
	bundle, ok := frameworkOf(path)
	if !ok {
		return []string{path}
	}
	name := filepath.Base(path)
	return []string{path, filepath.Join(bundle, "Versions", "A", name), filepath.Join(bundle, name)}
}

// frameworkOf returns the bundle whose own binary path is.
func frameworkOf(path string) (bundle string, ok bool) {
	name := filepath.Base(path) + frameworkSuffix
	at := strings.LastIndex(path, name+string(filepath.Separator))
	if at < 0 {
		return "", false
	}
	return path[:at+len(name)], true
}

// leafName returns a library's file name, with its bundle if it has one.
func leafName(name string) string {
	leaf := path.Base(name)
	if _, ok := frameworkOf(filepath.FromSlash(name)); ok {
		return path.Join(leaf+frameworkSuffix, leaf)
	}
	return leaf
}

// identity returns what two dependencies share if they mean the same library.
func identity(name string, parent *loaded) string {
	if strings.HasPrefix(name, "@loader_path") || strings.HasPrefix(name, "$") {
		return parent.folder() + "\x00" + name
	}
	return name
}

func isAppleSystemLibrary(name string) bool {
	return strings.HasPrefix(name, "/usr/lib/") || strings.HasPrefix(name, "/System/") ||
		strings.HasPrefix(name, "@rpath/libswift")
}
