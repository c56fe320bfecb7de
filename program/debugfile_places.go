package program

import (
	"encoding/hex"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
)

// placesOf returns where a binary really is and, if it was named by a symbolic
// link, that link too. A debug file may lie beside either.
func placesOf(binary container.Entry, root sysroot) []container.Entry {
	if binary.InZip() {
		return []container.Entry{binary}
	}
	target := root.realPath(binary.Path())
	if target == binary.Path() {
		return []container.Entry{binary}
	}
	places := []container.Entry{container.At(target)}
	if info, err := os.Lstat(binary.Path()); err == nil && info.Mode()&os.ModeSymlink != 0 {
		places = append(places, binary)
	}
	return places
}

// dSYMsNear returns the dSYMs that are named after a binary or its bundle, and
// lie beside it or any bundle around it, or in a dSYMs folder there.
func dSYMsNear(binary container.Entry) (found []container.Entry) {
	names := []string{binary.Name() + ".dSYM"}
	var folders []container.Entry
	for inner, nearby := binary, true; ; {
		folder, ok := inner.Parent()
		if !ok {
			break
		}
		isBundle := slices.Contains(bundleExtensions[:], path.Ext(folder.Name()))
		if nearby || isBundle {
			folders = append(folders, folder)
		}
		if isBundle && len(names) == 1 {
			names = append(names, folder.Name()+".dSYM")
		}
		inner, nearby = folder, isBundle
	}
	for _, folder := range folders {
		for _, name := range names {
			found = appendExisting(appendExisting(found, folder, name), folder, "dSYMs", name)
		}
	}
	return found
}

var bundleExtensions = [...]string{".app", ".appex", ".bundle", ".framework", ".kext", ".plugin", ".xcarchive", ".xctest", ".xpc"}

// systemDebugFolder is where distributions install debug files.
const systemDebugFolder = "/usr/lib/debug"

// elfDebugFiles returns the files that GDB's manual ("Separate Debug Files") says
// to try, by build id and then by debug link.
func elfDebugFiles(img *image.Image, binary container.Entry, root sysroot) (found []container.Entry) {
	roots := slices.Compact([]sysroot{root, ""})
	addSystemFile := func(name string) {
		for _, r := range roots {
			if host := r.hostPath(path.Join(systemDebugFolder, name)); exists(host) {
				found = append(found, container.At(r.realPath(host)))
			}
		}
	}
	if id := hex.EncodeToString(img.BuildID); len(id) > 2 {
		addSystemFile(".build-id/" + id[:2] + "/" + id[2:] + ".debug")
	}
	link, _ := img.DebugLink()
	folder, ok := binary.Parent()
	// The link is the target's own text, and must not lead anywhere else.
	if !ok || link == "." || !filepath.IsLocal(link) || strings.ContainsAny(link, `/\`) {
		return found
	}
	if link != binary.Name() {
		found = appendExisting(found, folder, link)
	}
	found = appendExisting(found, folder, ".debug", link)
	if !binary.InZip() {
		addSystemFile(path.Join(filepath.ToSlash(strings.TrimPrefix(root.realPath(folder.Path()), string(root))), link))
	}
	return found
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// appendExisting appends the entry that names lead to from a folder, if there is one.
func appendExisting(found []container.Entry, folder container.Entry, names ...string) []container.Entry {
	switch {
	case len(names) == 0:
		return append(found, folder)
	case !folder.InZip(): // A folder on disk may be too large to list.
		if host := filepath.Join(folder.Path(), filepath.Join(names...)); exists(host) {
			return append(found, container.At(host))
		}
		return found
	}
	children, _ := folder.List() // What cannot be listed holds nothing.
	for _, child := range children {
		if child.Name() == names[0] {
			return appendExisting(found, child, names[1:]...)
		}
	}
	return found
}
