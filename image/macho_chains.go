package image

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// The records of LC_DYLD_CHAINED_FIXUPS, from <mach-o/fixup-chains.h>.
type (
	chainsHeader struct {
		Version, Starts, Imports, Names        uint32
		ImportCount, ImportFormat, NamesFormat uint32
	}
	// The offset of each page's first fixup follows it.
	chainStarts struct {
		Size             uint32
		PageSize, Format uint16
		SegmentOffset    uint64
		MaxPointer       uint32
		PageCount        uint16
	}
)

const (
	importPlain, importAddend, importAddend64 = 1, 2, 3

	pageWithoutFixups = 0xffff
	maxChainedSegment = 255
)

// chains are chained fixups: each packs its target, and the distance to the next
// one in its page, into the pointer's own word. Only walking a page's chain
// tells a fixup from plain data, so that is done when the page is first read.
type chains struct {
	file     *machOFile
	imports  []memory.Pointer
	segments []chainedSegment
	err      error // If set, no word can be trusted.
}

type chainedSegment struct {
	start    memory.Address
	pageSize uint64
	format   pointerFormat
	firsts   []byte // A uint16 for each page.
	pages    []atomic.Pointer[chainedPage]
}

// A chainedPage has a bit for each place where a fixup could be.
type chainedPage struct {
	fixups []uint64
	err    error
}

func (f *machOFile) readChains() *chains {
	c := &chains{file: f}
	if err := c.parse(f.linkEdit("the table of chained fixups", f.chained)); err != nil {
		c.err = fmt.Errorf("the chained fixups cannot be read: %w", err)
		f.problemf("%w", c.err)
	}
	return c
}

func (c *chains) parse(data []byte) error {
	header, ok := decode[chainsHeader](data)
	switch {
	case !ok:
		return errors.New("their header is cut short")
	case header.Version != 0:
		return fmt.Errorf("version %d is unknown", header.Version)
	}
	if err := c.parseImports(header, data); err != nil {
		c.file.problemf("the imports of the chained fixups cannot all be read: %w", err)
	}
	return c.parseStarts(tail(data, uint64(header.Starts)))
}

func (c *chains) parseImports(header chainsHeader, data []byte) error {
	if header.NamesFormat != 0 {
		return errors.New("their names are compressed")
	}
	names := newStringTable(tail(data, uint64(header.Names)))
	table := cursor{rest: tail(data, uint64(header.Imports))}
	for i := range header.ImportCount {
		var library, nameOffset uint64
		var libraryBits uint
		var addend int64
		switch header.ImportFormat {
		case importPlain, importAddend:
			word := table.uint(4)
			library, libraryBits, nameOffset = bitField(word, 0, 8), 8, bitField(word, 9, 23)
			if header.ImportFormat == importAddend {
				addend = signExtend(table.uint(4), 32)
			}
		case importAddend64:
			word := table.uint(8)
			library, libraryBits, nameOffset = bitField(word, 0, 16), 16, bitField(word, 32, 32)
			addend = int64(table.uint(8))
		default:
			return fmt.Errorf("format %d is unknown", header.ImportFormat)
		}
		name, ok := names.at(nameOffset)
		if table.failed || !ok || name == "" {
			return fmt.Errorf("import %d of %d is damaged", i, header.ImportCount)
		}
		target := c.file.bindTarget(name, libraryOrdinal(library, libraryBits))
		target.Address = target.Address.Add(addend)
		c.imports = append(c.imports, target)
	}
	return nil
}

// libraryOrdinal widens an ordinal, of which only the top 15 values are negative.
func libraryOrdinal(field uint64, bits uint) int64 {
	if signed := signExtend(field, bits); signed > -16 {
		return signed
	}
	return int64(field)
}

func (c *chains) parseStarts(data []byte) error {
	offsets := cursor{rest: data}
	count := offsets.uint(4)
	if count > maxChainedSegment {
		return fmt.Errorf("they list %d segments", count)
	}
	for i := range count {
		offset := offsets.uint(4)
		if offset == 0 {
			continue
		}
		starts, ok := decode[chainStarts](tail(data, offset))
		firsts := clip(data, offset+uint64(binary.Size(starts)), 2*uint64(starts.PageCount))
		if !ok || starts.PageSize == 0 || len(firsts) < 2*int(starts.PageCount) {
			return fmt.Errorf("the page table of segment %d is damaged", i)
		}
		if int(starts.Format) >= len(pointerFormats) || pointerFormats[starts.Format].layout == layoutUnknown {
			return fmt.Errorf("pointer format %d is not supported", starts.Format)
		}
		c.segments = append(c.segments, chainedSegment{
			start:    c.file.Base + memory.Address(starts.SegmentOffset),
			pageSize: uint64(starts.PageSize),
			format:   pointerFormats[starts.Format],
			firsts:   firsts,
			pages:    make([]atomic.Pointer[chainedPage], starts.PageCount),
		})
	}
	if offsets.failed {
		return errors.New("their list of segments is cut short")
	}
	return nil
}

func (c *chains) apply(addr memory.Address, stored uint64) (memory.Pointer, error) {
	if c.err != nil {
		return memory.Pointer{}, c.err
	}
	format, err := c.formatAt(addr)
	if err != nil {
		return memory.Pointer{}, err
	}
	if format == nil {
		return memory.Pointer{Address: memory.Address(stored)}, nil
	}
	link := format.decode(stored, c.file.Base)
	if !link.bind {
		return memory.Pointer{Address: link.value}, nil
	}
	if link.ordinal >= uint64(len(c.imports)) {
		return memory.Pointer{}, link.missingImport(addr, len(c.imports))
	}
	target := c.imports[link.ordinal]
	target.Address += link.value
	return target, nil
}

// formatAt returns the format of the fixup at addr, or nil if there is none.
func (c *chains) formatAt(addr memory.Address) (*pointerFormat, error) {
	for i := range c.segments {
		s := &c.segments[i]
		offset := uint64(addr - s.start)
		if offset >= uint64(len(s.pages))*s.pageSize {
			continue
		}
		index, within := offset/s.pageSize, offset%s.pageSize
		page := s.pages[index].Load()
		if page == nil {
			// Two readers may both walk the page, and will agree.
			page = c.walk(s, index)
			s.pages[index].Store(page)
		}
		if word := within / 64; word < uint64(len(page.fixups)) && page.fixups[word]>>(within%64)&1 != 0 {
			return &s.format, nil
		}
		return nil, page.err
	}
	return nil, nil
}

func (c *chains) walk(s *chainedSegment, index uint64) *chainedPage {
	within := uint64(le.Uint16(s.firsts[2*index:]))
	if within == pageWithoutFixups {
		return &chainedPage{}
	}
	page := &chainedPage{fixups: make([]uint64, s.pageSize/64+1)}
	start := s.start + memory.Address(index*s.pageSize)
	for within < s.pageSize {
		word, err := memory.Uint64(c.file, start+memory.Address(within))
		if err != nil {
			break
		}
		page.fixups[within/64] |= 1 << (within % 64)
		next := s.format.next(word)
		if next == 0 {
			return page
		}
		within += next
	}
	page.err = fmt.Errorf("the chain of fixups in the page at %s leads out of it", start)
	c.file.problemf("%w", page.err)
	return page
}
