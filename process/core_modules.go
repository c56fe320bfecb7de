package process

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// maxModules is far more libraries than any program loads.
const maxModules = 4096

var errManyModules = fmt.Errorf("the core is damaged: it lists more than %d libraries", maxModules)

// findModules opens the binaries, which hold the read-only pages that a core omits.
func (c *core) findModules() error {
	switch {
	case c.saved != nil:
		return c.readSaved()
	case len(c.files) == 0:
		return c.followLinkMap()
	}
	loads := c.loads(c.firstPage)
	if len(loads) == 0 || !loads[0].executable {
		return errors.New("the core does not say which of its files is the program")
	}
	if len(loads) > maxModules {
		return errManyModules
	}
	for _, l := range loads {
		err := c.openLoad(l, c.places(l.Path, l.executable))
		switch {
		case err != nil && l.executable:
			return missingExecutable(err)
		case err != nil:
			c.missingLibrary(l.Path, err)
		case l.header == nil && l.executable:
			c.problemf("the core lacks the headers that would show %s to be the right build; set bit 4 of coredump_filter", l.Path)
		}
	}
	c.markCode()
	return nil
}

func missingExecutable(err error) error {
	return fmt.Errorf("the core needs its program, but %w; name the same build with --exe, or its root folder with --sysroot", err)
}

func (c *core) missingLibrary(name string, err error) {
	c.problemf("the types and symbols of %s are missing, as %w; name a copy of the target's root folder with --sysroot",
		path.Base(name), err)
}

func (c *core) firstPage(addr memory.Address) []byte {
	data, _ := c.View(addr)
	return clip(data, 0, smallestPage)
}

// places lists where a file that the core names may be now.
func (c *core) places(name string, executable bool) (paths []string) {
	if executable && c.Executable != "" {
		return []string{c.Executable}
	}
	name = path.Clean(filepath.ToSlash(name)) // Windows would take //host/share as a place on the network.
	base := path.Base(name)
	if c.Sysroot != "" {
		paths = append(paths, filepath.Join(c.Sysroot, path.Clean("/"+name)), filepath.Join(c.Sysroot, base))
	}
	paths = append(paths, name, filepath.Join(filepath.Dir(c.path), base))
	if c.Executable != "" {
		paths = append(paths, filepath.Join(filepath.Dir(c.Executable), base))
	}
	return paths
}

// markCode restores the protection of the code that gcore left out.
func (c *core) markCode() {
	for _, module := range c.Modules {
		for _, s := range module.Image.Segments {
			if m := c.MappingAt(module.Bias + s.Address); m != nil && s.Executable {
				m.Execute = true
			}
		}
	}
}

// linkMap is the public start of the loader's struct link_map, from <link.h>.
type linkMap struct{ Bias, Name, Dynamic, Next memory.Address }

const (
	linkMapSize      = 32
	debugLinkMap     = 8 // The offset of r_map in struct r_debug.
	dynamicEntrySize = 16
)

// followLinkMap finds the modules of a core that lists no files, as qemu's do
// not. It omits their headers too, so they are checked by where they fit.
func (c *core) followLinkMap() error {
	name, _ := memory.CString(c, c.aux(auxExecName))
	if name == "" && c.Executable == "" {
		return missingExecutable(errors.New("it does not name it"))
	}
	biasOf := func(img *image.Image) memory.Address { return c.aux(auxEntry) - img.Entry }
	img, err := openFirst(c.places(name, true), func(img *image.Image) error { return c.fits(img, biasOf(img)) })
	if err != nil {
		return missingExecutable(err)
	}
	executable := c.addUnlisted(cmp.Or(name, c.Executable), img, biasOf(img))
	for next, count := c.firstLink(executable), 0; next != 0; count++ {
		if count == maxModules {
			return errManyModules
		}
		data, _ := memory.Bytes(c, next, linkMapSize)
		link, ok := decode[linkMap](data)
		if !ok {
			c.problemf("the core lacks the loader's list of libraries, at %s", next)
			break
		}
		next = link.Next
		c.openLink(link, executable)
	}
	return nil
}

func (c *core) openLink(link linkMap, executable *Module) {
	vdso := c.MappingAt(c.aux(auxVDSO))
	if c.ModuleAt(link.Dynamic) != nil || c.MappingAt(link.Dynamic) == vdso && vdso != nil {
		return // The program itself, or the vDSO.
	}
	name, err := memory.CString(c, link.Name)
	if link.Bias == c.aux(auxLoader) {
		name = executable.Image.Interpreter // The link points to this, in a page that may be missing.
	} else if err != nil {
		c.problemf("the core lacks the name of the library at %s", link.Bias)
		return
	}
	img, err := openFirst(c.places(name, false), func(img *image.Image) error {
		if err := c.fits(img, link.Bias); err != nil || link.Bias+dynamicAddress(img) == link.Dynamic {
			return err
		}
		return errors.New("its dynamic section is not where the target's is")
	})
	if err != nil {
		c.missingLibrary(name, err)
		return
	}
	c.addUnlisted(name, img, link.Bias)
}

// fits checks that img, moved by bias, lies where the core has mappings like its segments.
func (c *core) fits(img *image.Image, bias memory.Address) error {
	if err := c.matches(img, c.firstPage(bias+img.Base)); err != nil {
		return err
	}
	for _, s := range img.Segments {
		if m := c.MappingAt(bias + s.Address); m == nil || m.Execute != s.Executable || bias%smallestPage != 0 {
			return errors.New("its segments are not where the target's are")
		}
	}
	return nil
}

// addUnlisted adds a module, and names the mappings of its read-only segments.
func (c *core) addUnlisted(name string, img *image.Image, bias memory.Address) *Module {
	module := c.addModule(path.Clean("/"+name), img, bias)
	for _, s := range img.Segments {
		start := bias + s.Address
		if m := c.MappingAt(start); m != nil && !s.Writable && m.Start >= module.Start {
			m.Path, m.Offset = module.Path, s.Offset-uint64(start-m.Start)
		}
	}
	return module
}

func dynamicAddress(img *image.Image) memory.Address {
	for _, h := range programHeaders(img.Data) {
		if elf.ProgType(h.Type) == elf.PT_DYNAMIC {
			return memory.Address(h.Vaddr)
		}
	}
	return 0
}

// firstLink returns the head of the loader's list, or 0 in a static program.
func (c *core) firstLink(executable *Module) memory.Address {
	for at := executable.Bias + dynamicAddress(executable.Image); at < executable.End; at += dynamicEntrySize {
		data, _ := memory.Bytes(c, at, dynamicEntrySize)
		switch entry, _ := decode[elf.Dyn64](data); elf.DynTag(entry.Tag) {
		case elf.DT_NULL:
			return 0
		case elf.DT_DEBUG:
			head, _ := c.Pointer(memory.Address(entry.Val) + debugLinkMap)
			return head.Address
		}
	}
	return 0
}
