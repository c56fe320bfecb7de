package program

import (
	"errors"
	"fmt"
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
	var candidates []container.Entry
	for _, place := range placesOf(binary, root) {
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
