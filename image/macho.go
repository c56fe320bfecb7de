package image

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// The constants and records in this file are those of <mach-o/loader.h>.
const (
	machOMagic      = "\xcf\xfa\xed\xfe"
	machOHeaderSize = 32
	machONameSize   = 16
	uuidSize        = 16

	typeCore      macho.Type = 0x4
	typePreload   macho.Type = 0x5
	typeDylinker  macho.Type = 0x7
	typeDylibStub macho.Type = 0x9
	typeDSYM      macho.Type = 0xa
	typeKext      macho.Type = 0xb
	typeFileSet   macho.Type = 0xc

	flagDylibInCache = 0x80000000

	protRead, protWrite, protExecute = 1, 2, 4

	sectionTypeMask       = 0xff
	sectionZeroFill       = 0x01
	sectionLargeZeroFill  = 0x0c
	sectionThreadZeroFill = 0x12
	sectionDebug          = 0x02000000
	sectionInstructions   = 0x80000400 // Pure, or some.
)

// The load commands that debug/macho does not name.
const (
	cmdDylibID       macho.LoadCmd = 0x0d
	cmdDylinker      macho.LoadCmd = 0x0e
	cmdWeakDylib     macho.LoadCmd = 0x80000018
	cmdUUID          macho.LoadCmd = 0x1b
	cmdSignature     macho.LoadCmd = 0x1d
	cmdSplitInfo     macho.LoadCmd = 0x1e
	cmdReexportDylib macho.LoadCmd = 0x8000001f
	cmdLazyDylib     macho.LoadCmd = 0x20
	cmdDyldInfo      macho.LoadCmd = 0x22
	cmdDyldInfoOnly  macho.LoadCmd = 0x80000022
	cmdUpwardDylib   macho.LoadCmd = 0x80000023
	cmdMinMacOS      macho.LoadCmd = 0x24
	cmdMinIOS        macho.LoadCmd = 0x25
	cmdFunctions     macho.LoadCmd = 0x26
	cmdMain          macho.LoadCmd = 0x80000028
	cmdDataInCode    macho.LoadCmd = 0x29
	cmdEncryption    macho.LoadCmd = 0x2c
	cmdLinkerHints   macho.LoadCmd = 0x2e
	cmdMinTVOS       macho.LoadCmd = 0x2f
	cmdMinWatchOS    macho.LoadCmd = 0x30
	cmdBuildVersion  macho.LoadCmd = 0x32
	cmdExportsTrie   macho.LoadCmd = 0x80000033
	cmdChainedFixups macho.LoadCmd = 0x80000034
)

type commandHeader struct {
	Kind macho.LoadCmd
	Size uint32
}

const commandHeaderSize = 8

// A fileRange is how load commands point into __LINKEDIT.
type fileRange struct{ Offset, Size uint32 }

type dyldInfo struct{ Rebases, Binds, WeakBinds, LazyBinds, Exports fileRange }

// machOFile holds what the load commands say about the tables.
type machOFile struct {
	*Image
	commands  [][]byte
	symtab    macho.SymtabCmd
	dyld      dyldInfo
	chained   fileRange
	functions fileRange
	encrypted bool

	relocations []machORelocations // By section.

	searchBudget nameBudget // For the exports trie, while fixups are read.
}

func parseMachO(img *Image) (tables, error) {
	header, ok := decode[macho.FileHeader](img.Data)
	if !ok || len(img.Data) < machOHeaderSize {
		return nil, errors.New("its Mach-O header is cut short")
	}
	img.Format, img.InheritRunPaths = MachO, true
	if img.Slice, img.Arch = machOArch(header.Cpu, header.SubCpu); img.Arch == "" {
		return nil, &UnsupportedError{"a Mach-O file for " + img.Slice, adviceCPUs}
	}
	var err error
	if img.Kind, err = machOKind(header.Type); err != nil {
		return nil, err
	}
	f := &machOFile{Image: img}
	f.readCommands(header)
	switch {
	case f.encrypted:
		return nil, &UnsupportedError{"encrypted by the App Store (FairPlay)", "use a build that has not been through the store"}
	case img.Kind == Object:
		return f, f.linkObject()
	case len(img.Segments) == 0:
		return nil, errors.New("its Mach-O load commands are cut short or damaged: they describe no segment")
	case header.Flags&flagDylibInCache != 0:
		img.problemf("it was extracted from a dyld shared cache, so its pointers may lead outside it")
	}
	return f, nil
}

func machOKind(fileType macho.Type) (Kind, error) {
	switch fileType {
	case macho.TypeExec, typePreload, typeDylinker:
		return Executable, nil
	case macho.TypeDylib, typeDylibStub:
		return Library, nil
	case macho.TypeBundle, typeKext:
		return Plugin, nil
	case macho.TypeObj:
		return Object, nil
	case typeDSYM:
		return DebugFile, nil
	case typeCore:
		return "", &UnsupportedError{"a Mach-O core dump", adviceFormats}
	case typeFileSet:
		return "", &UnsupportedError{"a Mach-O kernel collection", adviceFormats}
	}
	return "", &UnsupportedError{fmt.Sprintf("a Mach-O file of type %#x", uint32(fileType)), adviceFormats}
}

func (f *machOFile) readCommands(header macho.FileHeader) {
	rest := f.part("the list of load commands", machOHeaderSize, uint64(header.Cmdsz))
	for i := range header.Ncmd {
		command, ok := decode[commandHeader](rest)
		if !ok || command.Size < commandHeaderSize || uint64(command.Size) > uint64(len(rest)) {
			f.problemf("load command %d of %d has an impossible size, so the rest are lost", i, header.Ncmd)
			break
		}
		if !f.readCommand(command.Kind, rest[:command.Size]) {
			f.problemf("load command %d (%#x) is too short for its contents", i, uint32(command.Kind))
		}
		f.commands, rest = append(f.commands, rest[:command.Size]), rest[command.Size:]
	}
	if f.Entry != 0 {
		f.Entry += f.Base
	}
}

// readCommand takes in one load command, and reports whether it was whole.
func (f *machOFile) readCommand(kind macho.LoadCmd, command []byte) (ok bool) {
	body := command[commandHeaderSize:]
	switch kind {
	case macho.LoadCmdSegment64:
		return f.readSegment(command)
	case macho.LoadCmdSymtab:
		f.symtab, ok = decode[macho.SymtabCmd](command)
	case cmdDyldInfo, cmdDyldInfoOnly:
		f.dyld, ok = decode[dyldInfo](body)
	case cmdExportsTrie:
		f.dyld.Exports, ok = decode[fileRange](body)
	case cmdChainedFixups:
		f.chained, ok = decode[fileRange](body)
	case cmdFunctions:
		f.functions, ok = decode[fileRange](body)
	case cmdMain:
		f.Entry, ok = decode[memory.Address](body)
	case cmdUUID:
		f.BuildID = bytes.Clone(clip(body, 0, uuidSize))
		return len(f.BuildID) == uuidSize
	case cmdEncryption:
		info, ok := decode[struct{ Offset, Size, System uint32 }](body)
		f.encrypted = info.System != 0 && f.Kind != DebugFile
		return ok
	case cmdDylibID:
		f.InstallName, ok = commandString(command)
	case cmdDylinker:
		f.Interpreter, ok = commandString(command)
	case macho.LoadCmdDylib, cmdWeakDylib, cmdReexportDylib, cmdLazyDylib, cmdUpwardDylib:
		// Even a damaged one keeps its place, as binds count libraries.
		name, ok := commandString(command)
		f.Dependencies = append(f.Dependencies, Dependency{Name: name, Weak: kind == cmdWeakDylib})
		return ok
	case macho.LoadCmdRpath:
		path, ok := commandString(command)
		f.RunPaths = append(f.RunPaths, path)
		return ok
	case cmdBuildVersion:
		platform, ok := decode[uint32](body)
		return ok && f.readVersions(platformName(platform), tail(body, 4))
	case cmdMinMacOS:
		return f.readVersions("macOS", body)
	case cmdMinIOS:
		return f.readVersions("iOS", body)
	case cmdMinTVOS:
		return f.readVersions("tvOS", body)
	case cmdMinWatchOS:
		return f.readVersions("watchOS", body)
	default:
		return true
	}
	return ok
}

// commandString returns the text that a command's first field points at.
func commandString(command []byte) (string, bool) {
	offset, ok := decode[uint32](command[commandHeaderSize:])
	text := paddedString(tail(command, uint64(offset)))
	return text, ok && uint64(offset) < uint64(len(command))
}

func (f *machOFile) readSegment(command []byte) bool {
	raw, ok := decode[macho.Segment64](command)
	if !ok {
		return false
	}
	segment := &Segment{
		Name: paddedString(raw.Name[:]), Address: memory.Address(raw.Addr), Size: raw.Memsz,
		Offset: raw.Offset, FileSize: raw.Filesz,
		Readable: raw.Prot&protRead != 0, Writable: raw.Prot&protWrite != 0, Executable: raw.Prot&protExecute != 0,
	}
	f.Segments = append(f.Segments, segment)
	if segment.Name == "__TEXT" {
		f.Base = segment.Address
	}
	size := binary.Size(macho.Section64{})
	want := uint64(raw.Nsect) * uint64(size)
	table := clip(command, uint64(binary.Size(raw)), want)
	for _, record := range records(table, size) {
		section, _ := decode[macho.Section64](record)
		f.Sections = append(f.Sections, machOSection(section))
		f.relocations = append(f.relocations, machORelocations{uint64(section.Reloff), uint64(section.Nreloc)})
	}
	return uint64(len(table)) == want
}

func machOSection(raw macho.Section64) *Section {
	s := &Section{
		Name: paddedString(raw.Name[:]), Segment: paddedString(raw.Seg[:]),
		Address: memory.Address(raw.Addr), Size: raw.Size, Offset: uint64(raw.Offset),
		Code: raw.Flags&sectionInstructions != 0,
	}
	s.Loaded = raw.Flags&sectionDebug == 0 && s.Segment != "__DWARF"
	switch raw.Flags & sectionTypeMask {
	case sectionZeroFill, sectionLargeZeroFill, sectionThreadZeroFill:
	default:
		if raw.Offset != 0 { // A dSYM keeps the headers of sections that it drops.
			s.FileSize = raw.Size
		}
	}
	return s
}

func (f *machOFile) linkEdit(what string, r fileRange) []byte {
	return f.part(what, uint64(r.Offset), uint64(r.Size))
}

func (f *machOFile) debugSection(name string) ([]byte, error) {
	name = "__debug_" + name
	if s := f.Section(name[:min(len(name), machONameSize)]); s != nil {
		return f.Contents(s), nil
	}
	return nil, nil
}
