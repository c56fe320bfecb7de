// Package image reads executables, libraries and object files: ELF and Mach-O,
// thin or fat, for x86-64 and arm64. It knows no programming language.
//
// An [Image] is a [memory.Reader] over the file as it would be loaded at its
// preferred address. Opening reads the headers alone; symbols, fixups and debug
// information are read when first asked for. Names and bytes are borrowed from
// the mapped file, so they are valid until Close, and code that must outlive a
// shrinking file runs under [memory.Guard].
package image

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"sync"

	"github.com/bonnet/bonnet/internal/mmap"
	"github.com/bonnet/bonnet/memory"
)

// A Format is a file format.
type Format string

// The formats that can be read.
const (
	ELF   Format = "ELF"
	MachO Format = "Mach-O"
)

// A Kind says what an image is for.
type Kind string

// The kinds of image.
const (
	Executable Kind = "executable"
	Library    Kind = "library"
	Plugin     Kind = "plug-in"     // A Mach-O bundle or kernel extension.
	Object     Kind = "object file" // It is read as if it had been linked on its own.
	DebugFile  Kind = "debug file"  // Symbols and DWARF, without the code and data.
)

// Options say how to open an image.
type Options struct {
	// Arch names the slice to read, such as "arm64", "arm64e" or "x86_64". By
	// default it is the first of those that the file holds.
	Arch string
}

// A Dependency is a library that an image asks the loader for.
type Dependency struct {
	Name string // As recorded: "libc.so.6", "@rpath/Testing.framework/Testing".
	Weak bool   // The image runs without it.
}

// An Image is one opened executable or library. It is safe for concurrent use,
// and its fields must not be changed.
type Image struct {
	Path   string
	Format Format
	Kind   Kind
	Arch   Arch
	Slice  string   // The name of the exact architecture, such as "arm64e".
	Slices []string // Every slice of a fat file, this one included; nil if thin.

	Data     []byte // The image's bytes: the whole file, or its slice of a fat one.
	Segments []*Segment
	Sections []*Section
	Base     memory.Address // The preferred address of the header.
	Entry    memory.Address // 0 if there is none.

	BuildID  []byte // The Mach-O UUID or GNU build id; nil if there is none.
	Platform string // Such as "iOS" or "Linux"; empty if the file does not say.
	MinOS    string // The oldest version of the platform that it runs on.
	SDK      string // The version of the Apple SDK that it was linked against.

	InstallName  string // A library's own name: its soname or LC_ID_DYLIB.
	Interpreter  string // The dynamic loader that it asks for.
	Dependencies []Dependency
	RunPaths     []string // Where to look for dependencies, as recorded.
	// InheritRunPaths says that RunPaths also serve the dependencies' own
	// dependencies, as LC_RPATH and DT_RPATH do and DT_RUNPATH does not.
	InheritRunPaths bool

	file     *mmap.File
	whole    []byte // Data, with the rest of a fat file.
	tables   tables
	object   *object    // nil unless it is an object file.
	debug    *Image     // nil without a debug file.
	spans    []span     // By address.
	loaded   []*Section // By address.
	fixups   func() fixups
	symbols  func() ([]Symbol, error)
	imports  func() ([]Import, error)
	bounds   func() ([]Function, error)
	dwarf    func() (*dwarf.Data, error)
	mu       sync.Mutex
	problems []error
}

// tables are the parts of a format that are read on demand. Each method records
// damage as a problem, and returns what it could read.
type tables interface {
	readSymbols() []Symbol
	readImports() []Import
	readFunctions() []Function
	readFixups() fixups
	stripped() bool
	// parts returns the headers, sections and tables, as the file states them.
	parts() []Section
	symbolTables() []SymbolTable
	// countSymbols returns the size of the symbol table, without debugging entries.
	countSymbols() int
	// debugSection returns the DWARF section with a name such as "line", or nil.
	debugSection(name string) ([]byte, error)
}

// Open maps and opens the image at path. A file of a kind that cannot be read
// yields an [UnsupportedError].
func Open(path string, opts Options) (*Image, error) {
	file, err := mmap.Open(path)
	if err != nil {
		return nil, err
	}
	img, err := Parse(path, file.Data, opts)
	if err != nil {
		_ = file.Close() // The first error is the one that matters.
		return nil, err
	}
	img.file = file
	return img, nil
}

// Parse opens the image that data holds, without copying it. The name becomes
// its Path.
func Parse(name string, data []byte, opts Options) (*Image, error) {
	img := &Image{Path: name, Data: data, whole: data}
	if err := memory.Guard(func() error { return img.parse(sliceName(opts.Arch)) }); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	img.indexAddresses()
	img.fixups = sync.OnceValue(img.readFixups)
	img.symbols = onDemand(img.readSymbols)
	img.imports = onDemand(img.tables.readImports)
	img.bounds = onDemand(img.tables.readFunctions)
	img.dwarf = sync.OnceValues(img.readDWARF)
	return img, nil
}

func (img *Image) parse(slice string) (err error) {
	if isFat(img.Data) {
		if err := img.chooseSlice(slice); err != nil {
			return err
		}
	}
	switch {
	case bytes.HasPrefix(img.Data, []byte(elf.ELFMAG)):
		img.tables, err = parseELF(img)
	case bytes.HasPrefix(img.Data, []byte(machOMagic)):
		img.tables, err = parseMachO(img)
	default:
		err = identify(img.Data)
	}
	if err != nil {
		return err
	}
	if slice != "" && slice != img.Slice && slice != string(img.Arch) {
		return missingSlice(slice, []string{img.Slice})
	}
	return nil
}

// onDemand makes a table that is read once, when first asked for.
func onDemand[T any](read func() T) func() (T, error) {
	return sync.OnceValues(func() (table T, err error) {
		err = memory.Guard(func() error { table = read(); return nil })
		return table, err
	})
}

// Close releases the file. Nothing that was borrowed from it may be used again.
func (img *Image) Close() error {
	if img.file == nil {
		return nil
	}
	return img.file.Close()
}
