package program

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bonnet/bonnet/image"
)

// elfCandidates lists the paths that ld.so(8) tries for a library.
func (l *loader) elfCandidates(name string, parent *loaded) (paths []string) {
	if strings.Contains(name, "/") {
		return []string{l.expandELF(name, parent)}
	}
	// A DT_RUNPATH turns off the DT_RPATH of every image above it.
	inherits := parent.InheritRunPaths || len(parent.RunPaths) == 0
	for owner := parent; owner != nil; owner = owner.parent {
		if owner == parent || inherits && owner.InheritRunPaths {
			for _, folder := range owner.RunPaths {
				paths = append(paths, filepath.Join(l.expandELF(folder, owner), name))
			}
		}
	}
	if l.system == nil {
		l.system = l.systemFolders()
	}
	for _, folder := range l.system {
		paths = append(paths, l.root.hostPath(folder+"/"+name))
	}
	if l.main.Kind != image.Executable && len(l.main.RunPaths) == 0 {
		// Such a library counts on whatever loads it to have loaded its neighbours too.
		paths = append(paths, filepath.Join(l.main.folder(), name))
	}
	return paths
}

func (l *loader) expandELF(path string, owner *loaded) string {
	for _, origin := range []string{"$ORIGIN", "${ORIGIN}"} {
		if rest, ok := strings.CutPrefix(path, origin); ok {
			return filepath.Join(owner.folder(), rest)
		}
	}
	return l.root.hostPath(path)
}

// systemFolders returns the folders that ld.so.cache is built from, then those
// that the loaders of Debian, Red Hat, Alpine and Android have built in.
func (l *loader) systemFolders() []string {
	triple := "x86_64-linux-gnu"
	if l.main.Arch == image.ARM64 {
		triple = "aarch64-linux-gnu"
	}
	return append(l.configuredFolders(l.root.hostPath("/etc/ld.so.conf"), map[string]bool{}),
		"/lib/"+triple, "/usr/lib/"+triple, "/lib64", "/usr/lib64", "/lib", "/usr/lib", "/usr/local/lib", "/system/lib64")
}

func (l *loader) configuredFolders(file string, seen map[string]bool) (folders []string) {
	const maxConfiguration = 1 << 20
	file = l.root.realPath(file)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxConfiguration || seen[file] {
		return nil
	}
	seen[file] = true
	text, _ := os.ReadFile(file) // One that cannot be read names no folders.
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		switch words := strings.Fields(line); {
		case len(words) == 2 && words[0] == "include":
			pattern := filepath.Join(filepath.Dir(file), words[1])
			if strings.HasPrefix(words[1], "/") {
				pattern = l.root.hostPath(words[1])
			}
			included, _ := filepath.Glob(pattern) // A bad pattern matches nothing.
			for _, path := range included {
				folders = append(folders, l.configuredFolders(path, seen)...)
			}
		case len(words) > 0 && strings.HasPrefix(words[0], "/"):
			folders = append(folders, strings.TrimSpace(line))
		}
	}
	return folders
}
