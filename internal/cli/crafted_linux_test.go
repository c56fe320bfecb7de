package cli

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

// Each of these makes a file of n parts, which would cost n² or 2ⁿ to read naively.
var crafts = map[string]func(f *forgery, n int){
	"sections that overlap": func(f *forgery, n int) {
		code := f.code(n)
		f.function("f", code, 4*n)
		for i := range min(n, 60_000) {
			f.section(fmt.Sprint(".text", i), code+4*i, 4*(n-i), elf.SHF_EXECINSTR)
		}
	},
	"functions that overlap": func(f *forgery, n int) {
		code := f.code(n)
		for i := range n {
			f.function(fmt.Sprintf("$s1M6f%05dyyF", i), code+4*i, 4*(n-i))
		}
	},
	"names for one function": func(f *forgery, n int) {
		code := f.code(n)
		for i := range n {
			f.function(fmt.Sprintf("$s1M6f%05dyyF", i), code, 4*n)
		}
	},
	"functions of one name": func(f *forgery, n int) {
		code := f.code(n)
		for i := range n {
			f.function("$s1M1fyyF", code+4*i, 4)
		}
	},
	"symbols that share one long string": func(f *forgery, n int) {
		code, name := f.code(n), f.name(strings.Repeat("a", 8*n))
		for i := range n {
			f.symbol(name+uint32(i), code+4*i, 4)
		}
	},
	"calls to one long name": func(f *forgery, n int) {
		code := f.code(n)
		f.function("$s1M1fyyF", code, 4*n-4)
		f.function(strings.Repeat("a", 4*n), code+4*n-4, 4)
		for i := range n - 1 {
			const branchAndLink = 0x94000000
			le.PutUint32(f.data[code+4*i:], branchAndLink|uint32(n-1-i))
		}
	},
	"names that double in size": func(f *forgery, n int) {
		name := "$s1M1PVySiSiG"
		for i := range 16 {
			name += fmt.Sprintf("_A%ct", 'D'+i)
		}
		code := f.code(n)
		for i := range n / 10 {
			f.function(fmt.Sprintf("%sD.%d", name, i), code+4*i, 4)
		}
	},
	"sections that share one long name": func(f *forgery, n int) {
		code := f.code(n)
		f.section(strings.Repeat("a", 8*n), code, 4, 0)
		f.sections = append(f.sections, slices.Repeat(f.sections[len(f.sections)-1:], min(n, 60_000))...)
	},
	"records of one type with many fields": func(f *forgery, n int) {
		f.listTypes(slices.Repeat([]int{f.structure(f.module(), f.text("S"), f.fields(n, f.text("Si")))}, n))
	},
	"types that share their fields": func(f *forgery, n int) {
		module, fields := f.module(), f.fields(n, f.text("Si"))
		f.listTypes(times(n, func(i int) int { return f.structure(module, f.text(fmt.Sprint("S", i)), fields) }))
	},
	"types that share one long name": func(f *forgery, n int) {
		module, name, fields := f.module(), f.text(strings.Repeat("S", 8*n)), f.fields(1, f.text("Si"))
		f.listTypes(times(n, func(i int) int { return f.structure(module, name+i, fields) }))
	},
	"types of one name": func(f *forgery, n int) {
		module, name, fields := f.module(), f.text("S"), f.fields(1, f.text("Si"))
		f.listTypes(times(n, func(int) int { return f.structure(module, name, fields) }))
	},
	"fields of one long type": func(f *forgery, n int) {
		tuple := f.text("Si_" + strings.Repeat("Si", n/4) + "t")
		f.listTypes([]int{f.structure(f.module(), f.text("S"), f.fields(n, tuple))})
	},
	"types nested in one another": func(f *forgery, n int) {
		parent, fields := f.module(), f.fields(1, f.text("Si"))
		f.listTypes(times(n, func(int) int {
			parent = f.structure(parent, f.text("S"), fields)
			return parent
		}))
	},
	"types that double in size": func(f *forgery, n int) {
		module, inner := f.module(), f.text("Si")
		f.listTypes(times(n, func(i int) int {
			s := f.structure(module, f.text(fmt.Sprint("S", i)), f.fields(2, inner))
			inner = f.reference(s)
			return s
		}))
	},
	"a type that is its own parent and field": func(f *forgery, _ int) {
		name, fields := f.text("S"), f.fields(2, f.reference(0))
		s := f.structure(len(f.data), name, fields)
		f.point(fields-referenceSize+1, s)
		f.listTypes([]int{s})
	},
	"four billion fields": func(f *forgery, _ int) {
		fields := f.fields(1, f.text("Si"))
		le.PutUint32(f.data[fields+fieldCountAt:], 1<<32-1)
		f.listTypes([]int{f.structure(f.module(), f.text("S"), fields)})
	},
}

func TestCraftedFiles(t *testing.T) { runCrafts(t, 100) }

func TestLargeCraftedFiles(t *testing.T) {
	testenv.Slow(t)
	runCrafts(t, 20_000)
}

func runCrafts(t *testing.T, n int) {
	t.Helper()
	for name, craft := range crafts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newForgery()
			craft(f, n)
			path := kept(t, "crafted", f.finish())
			for _, ways := range fileCommands {
				command := strings.NewReplacer("COPY", path, "SOUND", path, "FUNCTIONS", ".").Replace(ways[0])
				if o := expectOrderly(t, strings.Fields(command)...); ways[0] == "info COPY" && o.status == int(statusUnusable) {
					t.Errorf("the file does not open: %s", &o.stderr)
				}
			}
		})
	}
}

func TestSharingIsBounded(t *testing.T) {
	for _, c := range []struct {
		craft, command string
		status         int
		want           string
	}{
		{"records of one type with many fields", "info", 3, `spell far more than the file holds`},
		{"types that share their fields", "info", 3, `spell far more than the file holds`},
		{"types that share one long name", "info", 3, `spell far more than the file holds`},
		{"fields of one long type", "info", 3, `spell far more than the file holds`},
		{"types nested in one another", "info", 3, `more than 64 deep`},
		{"a type that is its own parent and field", "info", 3, `cycle`},
		{"four billion fields", "info", 3, `4294967295 entries`},
		{"functions that overlap", "asm f000[0-4] --json", 0, `"address":"0x100",[^[]*"size":64\b`},
		{"calls to one long name", "asm M.f", 0, `aaa\.\.\.`},
	} {
		f := newForgery()
		crafts[c.craft](f, 2000)
		args := slices.Insert(strings.Fields(c.command), 1, saved(t, "crafted", f.finish()))
		o := expectOrderly(t, args...)
		if said := o.stdout.String() + o.stderr.String(); o.status != c.status || !regexp.MustCompile(c.want).MatchString(said) {
			t.Errorf("%s: status %d, after %.600s", c.craft, o.status, said)
		}
	}
}

func TestDWARFThatUnpacksToGigabytes(t *testing.T) {
	f := newForgery()
	f.function("f", f.code(1), 4)
	for _, name := range []string{".zdebug_info", ".zdebug_abbrev"} {
		f.section(name, f.add(binary.BigEndian.AppendUint64([]byte("ZLIB"), 1<<30)), 16, 0)
		f.sections[len(f.sections)-1].Flags = 0
	}
	expectRun(t, []string{"asm", saved(t, "bomb", f.finish()), "f"}, 3, `would unpack to 1073741824 bytes`)
}

func times(n int, each func(i int) int) (all []int) {
	for i := range n {
		all = append(all, each(i))
	}
	return all
}

// A forgery is an arm64 ELF library under construction. Its addresses are its offsets.
type forgery struct {
	data, names []byte
	sections    []elf.Section64
	symbols     []elf.Sym64
}

func newForgery() *forgery {
	const roomForHeaders = 0x100
	return &forgery{make([]byte, roomForHeaders), []byte{0}, []elf.Section64{{}}, []elf.Sym64{{}}}
}

// add appends values, and returns where they start.
func (f *forgery) add(values ...any) int {
	start := len(f.data)
	for _, value := range values {
		f.data, _ = binary.Append(f.data, le, value) // each has a fixed size
	}
	f.data = append(f.data, make([]byte, -len(f.data)&7)...)
	return start
}

func (f *forgery) text(s string) int { return f.add([]byte(s + "\x00")) }

// point makes the word at from a relative pointer.
func (f *forgery) point(from, to int) { le.PutUint32(f.data[from:], uint32(to-from)) }

func (f *forgery) name(s string) uint32 {
	f.names = append(f.names, s+"\x00"...)
	return uint32(len(f.names) - len(s) - 1)
}

func (f *forgery) section(name string, at, size int, flags elf.SectionFlag) {
	f.sections = append(f.sections, elf.Section64{
		Name: f.name(name), Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | flags),
		Addr: uint64(at), Off: uint64(at), Size: uint64(size),
	})
}

// code adds the first section, of n instructions.
func (f *forgery) code(n int) int {
	const addOne = 0x91000400
	at := f.add(slices.Repeat([]uint32{addOne}, n))
	f.section(".text", at, 4*n, elf.SHF_EXECINSTR)
	return at
}

func (f *forgery) function(name string, at, size int) { f.symbol(f.name(name), at, size) }

func (f *forgery) symbol(name uint32, at, size int) {
	info := elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC)
	f.symbols = append(f.symbols, elf.Sym64{Name: name, Info: info, Shndx: 1, Value: uint64(at), Size: uint64(size)})
}

// Swift's records, from ABI/Metadata.h and RemoteInspection/Records.h.
const (
	uniqueStruct                             = 0x51
	parentAt, nameAt, fieldsAt               = 4, 8, 16
	fieldCountAt, fieldsHeaderSize           = 12, 16
	fieldTypeAt, fieldNameAt, fieldEntrySize = 4, 8, 12
	referenceSize                            = 8
)

func (f *forgery) module() int {
	name, at := f.text("M"), f.add([3]uint32{})
	f.point(at+nameAt, name)
	return at
}

func (f *forgery) structure(parent, name, fields int) int {
	at := f.add([7]uint32{0: uniqueStruct, 5: le.Uint32(f.data[fields+fieldCountAt:]), 6: 2})
	f.point(at+parentAt, parent)
	f.point(at+nameAt, name)
	f.point(at+fieldsAt, fields)
	return at
}

// fields adds a list of n fields of one type.
func (f *forgery) fields(n, mangledType int) int {
	at := f.add([4]uint32{2: fieldEntrySize << 16, 3: uint32(n)}, make([]byte, n*fieldEntrySize))
	name := f.text("field")
	for i := range n {
		entry := at + fieldsHeaderSize + i*fieldEntrySize
		f.point(entry+fieldTypeAt, mangledType)
		f.point(entry+fieldNameAt, name)
	}
	return at
}

// reference adds a mangled name that stands for a descriptor.
func (f *forgery) reference(descriptor int) int {
	at := f.add([referenceSize]byte{1})
	f.point(at+1, descriptor)
	return at
}

func (f *forgery) listTypes(descriptors []int) {
	at := f.add(make([]uint32, len(descriptors)))
	for i, descriptor := range descriptors {
		f.point(at+4*i, descriptor)
	}
	f.section("swift5_type_metadata", at, 4*len(descriptors), 0)
}

func (f *forgery) finish() []byte {
	symbolsName, namesName := f.name(".symtab"), f.name(".strtab")
	symbols, names, last := f.add(f.symbols), f.add(f.names), len(f.sections)+1
	sections := f.add(f.sections,
		elf.Section64{
			Name: symbolsName, Type: uint32(elf.SHT_SYMTAB), Link: uint32(last),
			Off: uint64(symbols), Size: uint64(names - symbols), Entsize: elf.Sym64Size,
		},
		elf.Section64{Name: namesName, Type: uint32(elf.SHT_STRTAB), Off: uint64(names), Size: uint64(len(f.names))})
	segment := elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Filesz: uint64(symbols), Memsz: uint64(symbols)}
	header := elf.Header64{
		Type: uint16(elf.ET_DYN), Machine: uint16(elf.EM_AARCH64), Version: 1,
		Phoff: uint64(binary.Size(elf.Header64{})), Phentsize: uint16(binary.Size(segment)), Phnum: 1,
		Shoff: uint64(sections), Shentsize: uint16(binary.Size(elf.Section64{})), Shnum: uint16(last + 1), Shstrndx: uint16(last),
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01") // 64 bits, little-endian, version 1
	start := bytes.NewBuffer(f.data[:0])
	_, _ = binary.Write(start, le, header), binary.Write(start, le, segment) // a buffer takes anything
	return f.data
}
