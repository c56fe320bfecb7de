package image

import (
	"debug/elf"
	"math"
	"strings"
)

const dynamicEntrySize = 16 // A tag and a value.

func (f *elfFile) readDynamic(table []byte) {
	f.dynamic = make(map[elf.DynTag]uint64)
	var needed []uint64
	for _, entry := range records(table, dynamicEntrySize) {
		tag, value := elf.DynTag(le.Uint64(entry)), le.Uint64(entry[8:])
		if tag == elf.DT_NULL {
			break
		}
		if tag == elf.DT_NEEDED {
			needed = append(needed, value)
		}
		f.dynamic[tag] = value
	}

	names := f.dynamicNames()
	text := func(offset uint64) string {
		name, ok := names.at(offset)
		if !ok {
			f.problemf("the dynamic section has a name that cannot be read")
		}
		return strings.Clone(name)
	}
	for _, offset := range needed {
		if name := text(offset); name != "" {
			f.Dependencies = append(f.Dependencies, Dependency{Name: name})
		}
	}
	if offset, ok := f.dynamic[elf.DT_SONAME]; ok {
		f.InstallName = text(offset)
	}
	if offset, ok := f.dynamic[elf.DT_RUNPATH]; ok {
		f.RunPaths = strings.Split(text(offset), ":")
	} else if offset, ok := f.dynamic[elf.DT_RPATH]; ok {
		f.RunPaths, f.InheritRunPaths = strings.Split(text(offset), ":"), true
	}
}

func (f *elfFile) dynamicNames() *stringTable {
	return newStringTable(f.dynamicTable("the dynamic string table", elf.DT_STRTAB, f.dynamic[elf.DT_STRSZ]))
}

// dynamicData returns the file's bytes from the address that a tag gives to the
// end of its segment, or nil.
func (f *elfFile) dynamicData(tag elf.DynTag) []byte {
	addr, ok := f.dynamic[tag]
	if !ok {
		return nil
	}
	for _, s := range f.Segments {
		if within := addr - uint64(s.Address); within < s.FileSize {
			return tail(clip(f.Data, s.Offset, s.FileSize), within)
		}
	}
	return nil
}

// dynamicTable is like dynamicData for a table whose size is known.
func (f *elfFile) dynamicTable(what string, tag elf.DynTag, size uint64) []byte {
	return f.prefix(what, f.dynamicData(tag), size)
}

// dynamicSymbolCount works out what the dynamic section does not record.
func (f *elfFile) dynamicSymbolCount() uint64 {
	if header := f.sectionOfType(elf.SHT_DYNSYM); header != nil {
		return header.Size / elf.Sym64Size
	}
	if hash, ok := decode[struct{ Buckets, Symbols uint32 }](f.dynamicData(elf.DT_HASH)); ok {
		return uint64(hash.Symbols)
	}
	count := gnuHashSymbolCount(f.dynamicData(elf.DT_GNU_HASH))
	// A GNU hash table with no exports need not count the imports.
	f.eachRelocation(func(r relocation) { count = max(count, min(r.symbol()+1, math.MaxUint32)) })
	if _, ok := f.dynamic[elf.DT_SYMTAB]; !ok {
		return 0
	}
	return count
}

// gnuHashSymbolCount follows the last chain of a DT_GNU_HASH table to its end,
// which is marked by a hash with its low bit set.
func gnuHashSymbolCount(table []byte) uint64 {
	c := cursor{rest: table}
	buckets, firstHashed, filterWords := c.uint(4), c.uint(4), c.uint(4)
	c.take(4 + 8*filterWords) // The Bloom filter's shift and words.
	var last uint64
	for _, bucket := range records(c.take(4*buckets), 4) {
		last = max(last, uint64(le.Uint32(bucket)))
	}
	if last < firstHashed || c.failed {
		return firstHashed
	}
	c.take(4 * (last - firstHashed))
	for c.more() && c.uint(4)&1 == 0 {
		last++
	}
	return last + 1
}

// The records of DT_VERNEED, from the Linux Standard Base.
type (
	neededLibrary struct {
		Version, Count    uint16
		Name, First, Next uint32
	}
	neededVersion struct {
		Hash         uint32
		Flags, Index uint16
		Name, Next   uint32
	}
)

const (
	neededRecordSize = 16
	versionIndexMask = 0x7fff
)

// versionLibraries returns the library that each symbol version comes from.
func (f *elfFile) versionLibraries() map[uint16]string {
	libraries := make(map[uint16]string)
	names := f.dynamicNames()
	rest := f.dynamicData(elf.DT_VERNEED)
	budget := min(len(rest)/neededRecordSize, versionIndexMask)
	for range min(f.dynamic[elf.DT_VERNEEDNUM], uint64(budget)) {
		library, _ := decode[neededLibrary](rest)
		name, _ := names.at(uint64(library.Name))
		versions := tail(rest, uint64(library.First))
		for range min(int(library.Count), budget) {
			budget--
			version, _ := decode[neededVersion](versions)
			libraries[version.Index&versionIndexMask] = name
			versions = tail(versions, uint64(version.Next))
		}
		rest = tail(rest, uint64(library.Next))
	}
	return libraries
}
