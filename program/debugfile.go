package program

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
)

// UseDebugFile reads symbols and DWARF from the file, dSYM, folder or zip file
// at path, in place of any that was found. It is an error if none there is from
// the program's build. It must be called before the program is otherwise used.
func (p *Program) UseDebugFile(path string) error {
	p.IgnoredDebugFiles = nil
	if err := p.tryDebugFile(container.At(path)); err != nil {
		return fmt.Errorf("cannot use the debug file for %s: %w", p.Image.Path, err)
	}
	return nil
}

// FindDebugFile looks for the program's debug file in the usual places, unless
// it has or needs none. Opening a program does this with no sysroot. It must be
// called before the program is otherwise used.
func (p *Program) FindDebugFile(sysrootFolder string) error {
	root, err := newSysroot(sysrootFolder)
	if err == nil {
		p.findDebugFile(root)
	}
	return err
}

func (p *Program) findDebugFile(root sysroot) {
	img := p.Image
	if img.Kind == image.Object || img.Kind == image.DebugFile || img.DebugFile() != nil || img.HasDWARF() && !img.Stripped() {
		return
	}
	binary := container.At(img.Path)
	if p.Member != nil {
		binary = p.Member.Binary.Entry
	}
	places := []container.Entry{binary}
	if !binary.InZip() {
		if target := root.realPath(binary.Path()); target != binary.Path() {
			places = []container.Entry{container.At(target)}
			if info, err := os.Lstat(binary.Path()); err == nil && info.Mode()&os.ModeSymlink != 0 {
				places = append(places, binary)
			}
		}
	}
	var candidates []container.Entry
	for _, place := range places {
		if img.Format == image.MachO {
			candidates = append(candidates, dSYMsNear(place)...)
		} else {
			candidates = append(candidates, elfDebugFiles(img, place, root)...)
		}
	}
	p.IgnoredDebugFiles = nil
	for _, candidate := range candidates {
		err := p.tryDebugFile(candidate)
		if err == nil {
			return
		}
		if !slices.Contains(p.IgnoredDebugFiles, err.Error()) {
			p.IgnoredDebugFiles = append(p.IgnoredDebugFiles, err.Error())
		}
	}
}

// tryDebugFile uses the first image at entry that is from the program's build.
func (p *Program) tryDebugFile(entry container.Entry) error {
	c, err := entry.Open(image.Options{Arch: p.Image.Slice})
	if err != nil {
		return err
	}
	const maxReasons = 5
	var reasons []string
	for _, member := range c.All() {
		debug, err := member.Open()
		switch {
		case err != nil:
		case debug.Kind != image.DebugFile && !debug.HasDWARF() && (debug.Stripped() || len(c.Binaries) > 1):
			err = fmt.Errorf("%s: it is not a debug file", debug.Path)
		default:
			if err = p.Image.UseDebugFile(debug); err == nil {
				p.debugContainers = append(p.debugContainers, c)
				return nil
			}
			err = fmt.Errorf("%s: %w", debug.Path, err)
		}
		if len(reasons) < maxReasons {
			reasons = append(reasons, err.Error())
		}
	}
	return errors.Join(errors.New(strings.Join(reasons, "; ")), c.Close())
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
