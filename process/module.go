package process

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Module is an executable or library that the target has loaded.
type Module struct {
	Path       string         // As the target names it. Image.Path is where it was read.
	Image      *image.Image   // Never nil.
	Bias       memory.Address // Added to an address in Image, it gives the target's.
	Start, End memory.Address // What its segments span in the target.
}

// ModuleAt returns the module whose segments span addr, or nil.
func (p *Process) ModuleAt(addr memory.Address) *Module {
	for _, m := range p.Modules {
		if m.Start <= addr && addr < m.End {
			return m
		}
	}
	return nil
}

// Place spells an address as its module's file gives it, which is the same in every run: "0x93b0 in app".
// One that lies in no module is left as it is.
func (p *Process) Place(addr memory.Address) string {
	if m := p.ModuleAt(addr); m != nil {
		return fmt.Sprintf("%v in %s", addr-m.Bias, path.Base(m.Path))
	}
	return addr.String()
}

func (p *Process) addModule(name string, img *image.Image, bias memory.Address) *Module {
	m := &Module{Path: name, Image: img, Bias: bias, Start: bias + img.Base}
	for _, s := range img.Segments {
		m.End = max(m.End, (bias + s.Address + memory.Address(s.Size)).Align(smallestPage))
	}
	p.Modules = append(p.Modules, m)
	p.closers = append(p.closers, img.Close)
	return m
}

// Keys of the auxiliary vector, from <elf.h>.
const (
	auxLoader   = 7
	auxEntry    = 9
	auxExecName = 31
	auxVDSO     = 33
)

func (p *Process) aux(key uint64) memory.Address {
	for pair := range slices.Chunk(p.auxv, 2*memory.WordSize) {
		if len(pair) == 2*memory.WordSize && le.Uint64(pair) == key {
			return memory.Address(le.Uint64(pair[memory.WordSize:]))
		}
	}
	return 0
}

// A load is a file that the mappings show to be loaded as a program or library.
type load struct {
	*Mapping          // Its first.
	header     []byte // Its first page in the target; nil if a core lacks that.
	executable bool
}

// loads finds the modules among the mappings, the executable first. A loaded
// file is mapped in several pieces, which tells it from one mapped to be read.
func (p *Process) loads(firstPage func(memory.Address) []byte) (found []load) {
	entry := p.aux(auxEntry)
	for i := range p.Mappings {
		first := &p.Mappings[i]
		if !first.IsFile() || first.Offset != 0 || first.Shared {
			continue
		}
		if n := len(found); n > 0 && found[n-1].Path == first.Path && found[n-1].continuesAt(first) {
			continue
		}
		last := first
		for j := i + 1; j < min(len(p.Mappings), i+maxPieces); j++ {
			if next := &p.Mappings[j]; next.Path == first.Path {
				last = next
			} else if next.IsFile() {
				break
			}
		}
		l := load{first, firstPage(first.Start), first.Start <= entry && entry < last.End}
		if last != first && (l.header == nil || bytes.HasPrefix(l.header, []byte(elf.ELFMAG))) {
			found = append(found, l)
		}
	}
	if i := slices.IndexFunc(found, func(l load) bool { return l.executable }); i > 0 {
		executable := found[i]
		found = slices.Insert(slices.Delete(found, i, i+1), 0, executable)
	}
	return found
}

// maxPieces is far more mappings than any module has.
const maxPieces = 64

// continuesAt reports whether m is a later segment of l. In a small file, several
// segments begin in the first page.
func (l load) continuesAt(m *Mapping) bool {
	return slices.ContainsFunc(programHeaders(l.header), func(h elf.Prog64) bool {
		return elf.ProgType(h.Type) == elf.PT_LOAD && h.Vaddr+h.Memsz > uint64(m.Start-l.Start)
	}) || l.header == nil
}

// programHeaders returns as many of an ELF file's program headers as data holds.
func programHeaders(data []byte) (headers []elf.Prog64) {
	file, _ := decode[elf.Header64](data)
	count := uint64(file.Phnum)
	if count == manyHeaders {
		first, _ := decode[elf.Section64](clip(data, file.Shoff, sectionHeaderSize))
		count = uint64(first.Info)
	}
	for raw := range slices.Chunk(clip(data, file.Phoff, count*programHeaderSize), programHeaderSize) {
		if header, ok := decode[elf.Prog64](raw); ok {
			headers = append(headers, header)
		}
	}
	return headers
}

// openFirst opens the first of paths that passes check. If none does, a file
// that is there but wrong explains more than one that is not there.
func openFirst(paths []string, check func(*image.Image) error) (*image.Image, error) {
	var reason error
	for _, candidate := range paths {
		img, err := image.Open(candidate, image.Options{})
		if err == nil {
			if err = check(img); err == nil {
				return img, nil
			}
			err = errors.Join(fmt.Errorf("%s is not the file that was running: %w", candidate, err), img.Close())
		}
		if !errors.Is(err, fs.ErrNotExist) {
			reason = cmp.Or(reason, err)
		}
	}
	return nil, cmp.Or(reason, fmt.Errorf("%s does not exist", paths[0]))
}

// matches checks img against the first page of what the target loaded: by build
// id, and failing that by its segments, which strip leaves as they are.
func (p *Process) matches(img *image.Image, header []byte) error {
	switch {
	case img.Format != image.ELF || img.Arch != p.Arch:
		return fmt.Errorf("it is %s for %s, not ELF for %s", img.Format, img.Arch, p.Arch)
	case img.Kind == image.DebugFile || img.Kind == image.Object:
		return fmt.Errorf("it is only the %s", img.Kind)
	case header == nil:
		return nil
	}
	if loaded, err := image.Parse("", header, image.Options{}); err == nil && loaded.BuildID != nil {
		if img.BuildID == nil {
			return fmt.Errorf("it has no build id, and the target's is %x", loaded.BuildID)
		}
		if !bytes.Equal(img.BuildID, loaded.BuildID) {
			return fmt.Errorf("its build id is %x, and the target's is %x", img.BuildID, loaded.BuildID)
		}
		return nil
	}
	if !slices.Equal(programHeaders(header), programHeaders(img.Data)) {
		return errors.New("its segments differ from the target's, which has no build id")
	}
	return nil
}

// openLoad adds the module for l, from the first of paths that holds it.
func (p *Process) openLoad(l load, paths []string) error {
	img, err := openFirst(paths, func(img *image.Image) error { return p.matches(img, l.header) })
	if err == nil {
		p.addModule(l.Path, img, l.Start-img.Base)
	}
	return err
}
