package image

import (
	"debug/macho"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/memory"
)

// No linker on Linux writes arm64e, or damage, so these files are built by hand:
// a page of headers, a page of data, and then one table.
const (
	handmadeBase = 0x1_0000_0000
	handmadePage = 0x200
	handmadeData = handmadeBase + handmadePage
	tableOffset  = 2 * handmadePage
)

// pack lays values out one after another. A string is its bytes.
func pack(values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		var err error
		if data, err = binary.Append(data, le, value); err != nil {
			panic(err)
		}
	}
	return data
}

func command(kind macho.LoadCmd, body ...any) []byte {
	data := pack(body...)
	return pack(commandHeader{kind, uint32(commandHeaderSize + len(data))}, data)
}

func handmade(words []uint64, table []byte, commands ...[]byte) []byte {
	for i, name := range []string{"__DATA", "__TEXT"} {
		offset := uint64(1-i) * handmadePage
		segment := macho.Segment64{
			Cmd: macho.LoadCmdSegment64, Addr: handmadeBase + offset, Offset: offset,
			Memsz: handmadePage, Filesz: handmadePage, Prot: protRead,
		}
		segment.Len = uint32(binary.Size(segment))
		copy(segment.Name[:], name)
		commands = slices.Insert(commands, 0, pack(segment))
	}
	all := slices.Concat(commands...)
	file := make([]byte, tableOffset)
	copy(file, pack(macho.FileHeader{
		Magic: macho.Magic64, Cpu: macho.CpuArm64, SubCpu: 0x80000000 | cpuSubtypeARM64E, Type: macho.TypeExec,
		Ncmd: uint32(len(commands)), Cmdsz: uint32(len(all)),
	}, uint32(0), all))
	copy(file[handmadePage:], pack(words))
	return append(file, table...)
}

func withTable(kind macho.LoadCmd, table []byte, words ...uint64) []byte {
	return handmade(words, table, command(kind, fileRange{tableOffset, uint32(len(table))}))
}

func withBinds(opcodes string, words ...uint64) []byte {
	return handmade(words, []byte(opcodes), command(cmdDyldInfoOnly, dyldInfo{Binds: fileRange{tableOffset, uint32(len(opcodes))}}))
}

// withChain makes one chain, with the imports _a, and _b less 8.
func withChain(format uint16, words ...uint64) []byte {
	starts := pack([]uint32{2, 0, 12}, chainStarts{PageSize: handmadePage, Format: format, SegmentOffset: handmadePage, PageCount: 1}, uint16(0))
	imports := pack([]uint64{0<<32 | 1, 0, 3<<32 | 1}, int64(-8))
	header := chainsHeader{ImportCount: 2, ImportFormat: importAddend64}
	header.Starts = uint32(binary.Size(header))
	header.Imports = header.Starts + uint32(len(starts))
	header.Names = header.Imports + uint32(len(imports))
	return withTable(cmdChainedFixups, pack(header, starts, imports, "_a\x00_b\x00"), words...)
}

func parse(t *testing.T, file []byte) *Image {
	t.Helper()
	img, err := Parse("handmade", file, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestPointerFormats(t *testing.T) {
	const (
		next      = 1 << 51
		auth      = 1 << 63
		bind      = 1 << 62
		signature = 0x7beef << 32 // The key, the address diversity and the discriminator.
	)
	type pointers = []memory.Pointer
	arm64e := func(step, target uint64) []uint64 {
		return []uint64{
			step | 0x80<<43 | target,
			step | auth | signature | 0x40,
			2*step | bind | (1<<19-4)<<32,
			bind | 1, // The chain passes over this.
			auth | bind | signature | 1,
		}
	}
	fromARM64E := pointers{
		{Address: 0x80<<56 | handmadeBase + 0x20},
		{Address: handmadeBase + 0x40},
		{Symbol: "a", Address: memory.Address(0).Add(-4)},
		{Address: bind | 1},
		{Symbol: "b", Address: memory.Address(0).Add(-8)},
	}
	fromGeneric := pointers{{Address: 0x80<<56 | handmadeBase + 0x20}, {Symbol: "b", Address: 247}}
	for name, test := range map[string]struct {
		file []byte
		want pointers
	}{
		"arm64e":           {withChain(1, arm64e(next, handmadeBase+0x20)...), fromARM64E},
		"arm64e kernel":    {withChain(7, arm64e(2*next, 0x20)...), fromARM64E},
		"arm64e userland":  {withChain(9, arm64e(next, 0x20)...), fromARM64E},
		"arm64e firmware":  {withChain(10, arm64e(2*next, handmadeBase+0x20)...), fromARM64E},
		"arm64e 24-bit":    {withChain(12, arm64e(next, 0x20)...), fromARM64E},
		"64":               {withChain(2, 2*next|0x80<<36|handmadeBase+0x20, 1<<63|255<<24|1), fromGeneric},
		"64 offset":        {withChain(6, 2*next|0x80<<36|0x20, 1<<63|255<<24|1), fromGeneric},
		"kernel cache":     {withChain(8, 2*next|auth|signature|0x20, 0x40), pointers{{Address: handmadeBase + 0x20}, {Address: handmadeBase + 0x40}}},
		"x86 kernel cache": {withChain(11, 8*next|0x20, 0x40), pointers{{Address: handmadeBase + 0x20}, {Address: handmadeBase + 0x40}}},
		"threaded binds": {
			withBinds("\xd0\x02\x11\x40_a\x00\x90\x40_b\x00\x60\x78\x90\x71\x00\xd1\x00", arm64e(next, handmadeBase+0x20)...), fromARM64E,
		},
	} {
		img := parse(t, test.file)
		for i, want := range test.want {
			if got, err := img.Pointer(handmadeData + memory.Address(i)*memory.WordSize); got != want || err != nil {
				t.Errorf("%s, pointer %d: got %v, %v; want %v", name, i, got, err, want)
			}
		}
		if img.Slice != "arm64e" || len(img.Problems()) > 0 {
			t.Errorf("%s: got %s, with problems %v", name, img.Slice, img.Problems())
		}
	}
}

func TestBadChainGivesErrorsNotPointers(t *testing.T) {
	for want, file := range map[string][]byte{
		"pointer format 3 is not supported": withChain(3, 0, 0),
		"leads out of it":                   withChain(6, 0xfff<<51, 0),
		"bound to import 65537 of 2":        withChain(12, 1<<51, 1<<62|0x10001),
		"header is cut short":               withTable(cmdChainedFixups, []byte{0}),
	} {
		if _, err := parse(t, file).Pointer(handmadeData + 8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// exportsTable exports _f and _fg, and passes on _r from another library.
const exportsTable = "\x00\x02_f\x00\x0a_r\x00\x15" + "\x02\x00\x10\x01g\x00\x11" + "\x02\x00\x20\x00" + "\x03\x08\x01\x00\x00"

func TestExportsWithoutSymbolTable(t *testing.T) {
	img := parse(t, withTable(cmdExportsTrie, []byte(exportsTable)))
	got, _ := img.Symbols()
	want := []Symbol{{Name: "f", Address: handmadeBase + 0x10, Exported: true}, {Name: "fg", Address: handmadeBase + 0x20, Exported: true}}
	if !slices.Equal(got, want) || len(img.Problems()) > 0 {
		t.Errorf("got %v, with problems %v", got, img.Problems())
	}
}

func TestDamageCostsOnlyItsPart(t *testing.T) {
	symbols := pack("\x00_f\x00", macho.Nlist64{Name: 1, Type: nlistInSection}, macho.Nlist64{Name: 99, Type: nlistInSection})
	withSymbols := func(count uint32) []byte {
		return handmade(nil, symbols, command(macho.LoadCmdSymtab, []uint32{tableOffset + 4, count, tableOffset, 4}))
	}
	for _, test := range []struct {
		file    []byte
		problem string
		symbols int
	}{
		{handmade(nil, nil, command(0x7777, uint64(0))), "", 0},
		{handmade(nil, nil, command(cmdMain)), "too short for its contents", 0},
		{handmade(nil, nil, pack(commandHeader{cmdUUID, 0})), "impossible size", 0},
		{handmade(nil, nil)[:handmadePage+8], "segment __DATA is cut short", 0},
		{withSymbols(2), "names that cannot be read", 1},
		{withSymbols(1<<32 - 1), "the symbol table is cut short", 1},
		{withTable(cmdExportsTrie, []byte("\x00\x01a\x00\x05\x02\x00\x10\x01b\x00\x05")), "already visited", 1},
		{withTable(cmdFunctions, []byte{0x80}), "function starts is damaged", 0},
		{withBinds("\x40_a\x00\x71\x00\xc0\xff\xff\xff\xff\x7f\xf8\xff\xff\xff\xff\xff\xff\xff\xff\x01"), "more pointers than", 0},
		{withBinds("\x7f\x00"), "segment 15 of 2", 0},
	} {
		img := parse(t, test.file)
		exercise(t, img)
		got, _ := img.Symbols()
		problems := img.Problems()
		if len(got) != test.symbols || (len(problems) == 0) != (test.problem == "") ||
			len(problems) > 0 && !strings.Contains(problems[0].Error(), test.problem) {
			t.Errorf("got %d symbols and problems %v; want %d and %q", len(got), problems, test.symbols, test.problem)
		}
	}
}
