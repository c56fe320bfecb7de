package image

import (
	"debug/macho"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The fat header of <mach-o/fat.h>, which is big-endian.
const (
	fatMagic      = "\xca\xfe\xba\xbe"
	fatMagic64    = "\xca\xfe\xba\xbf"
	fatHeaderSize = 8

	// A Java class has the same magic, and then a version of at least this.
	firstJavaVersion = 45
)

// A fatSlice is a fat_arch_64.
type fatSlice struct {
	CPU          macho.Cpu
	Subtype      uint32
	Offset, Size uint64
	Align, _     uint32
}

func isFat(data []byte) bool {
	if len(data) < fatHeaderSize {
		return false
	}
	magic := string(data[:len(fatMagic)])
	return (magic == fatMagic || magic == fatMagic64) && fatCount(data) < firstJavaVersion
}

func fatCount(data []byte) uint32 { return binary.BigEndian.Uint32(data[len(fatMagic):]) }

func readFatSlices(data []byte) ([]fatSlice, error) {
	held := make([]fatSlice, fatCount(data))
	if string(data[:len(fatMagic64)]) == fatMagic64 {
		_, err := binary.Decode(data[fatHeaderSize:], binary.BigEndian, held)
		return held, err
	}
	narrow := make([]macho.FatArchHeader, len(held))
	_, err := binary.Decode(data[fatHeaderSize:], binary.BigEndian, narrow)
	for i, s := range narrow {
		held[i] = fatSlice{CPU: s.Cpu, Subtype: s.SubCpu, Offset: uint64(s.Offset), Size: uint64(s.Size)}
	}
	return held, err
}

// Slice returns the part of a fat file that opts choose, whatever it holds, and
// the names of all the parts. Anything else, it returns whole.
func Slice(data []byte, opts Options) (slice []byte, held []string) {
	img := Image{Data: data}
	if !isFat(data) || img.chooseSlice(sliceName(opts.Arch)) != nil {
		return data, nil
	}
	return img.Data, img.Slices
}

// SlicesFor returns the names of the slices that serve for [Options.Arch], the
// best first.
func SlicesFor(arch string) []string { return slicesToTry(sliceName(arch)) }

// chooseSlice narrows img.Data from a fat file to the wanted slice.
func (img *Image) chooseSlice(wanted string) error {
	held, err := readFatSlices(img.Data)
	if err != nil || len(held) == 0 {
		return errors.New("its fat header is cut short or lists no slices")
	}
	for _, s := range held {
		name, _ := machOArch(s.CPU, s.Subtype)
		img.Slices = append(img.Slices, name)
	}
	for _, name := range slicesToTry(wanted) {
		i := slices.Index(img.Slices, name)
		if i < 0 {
			continue
		}
		if held[i].Offset >= uint64(len(img.Data)) {
			return fmt.Errorf("it is cut short: its %s slice starts at byte %d of %d", name, held[i].Offset, len(img.Data))
		}
		img.Data = img.part("the "+name+" slice", held[i].Offset, held[i].Size)
		return nil
	}
	if wanted != "" {
		return missingSlice(wanted, img.Slices)
	}
	return &UnsupportedError{"a fat Mach-O file for " + strings.Join(img.Slices, ", "), adviceCPUs}
}

func slicesToTry(wanted string) []string {
	switch Arch(wanted) {
	case "":
		return append(slicesToTry(string(ARM64)), slicesToTry(string(AMD64))...)
	case ARM64:
		return []string{"arm64", "arm64e"}
	case AMD64:
		return []string{"x86_64", "x86_64h"}
	}
	return []string{wanted}
}
