package info

import (
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/image"
)

func (e *evidence) swift() Language {
	const name, marker = "Swift", "Swift version "
	// DWARF comes first, as it alone has the patch level.
	if version := e.producerVersion(marker); version != "" {
		return Language{name, &version, "from DWARF"}
	}
	if version := e.objcImageVersion(); version != "" {
		return Language{name, &version, "from __objc_imageinfo"}
	}
	if version := versionAfter(marker, e.comments...); version != "" {
		return Language{name, &version, "from .comment"}
	}
	switch {
	case e.HasDWARF():
		return Language{name, nil, "its DWARF has no Swift in it"}
	case e.Format == image.ELF:
		return Language{name, nil, "in ELF only DWARF records it, and there is none"}
	}
	return Language{name, nil, "neither __objc_imageinfo nor DWARF records it"}
}

// versionAfter returns the first dotted number that follows marker in a text.
func versionAfter(marker string, texts ...string) string {
	for _, text := range texts {
		_, rest, _ := strings.Cut(text, marker)
		version := strings.Trim(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789.")), ".")
		if version != "" {
			return version
		}
	}
	return ""
}

// producerVersion looks for marker in the name of each unit's compiler.
func (e *evidence) producerVersion(marker string) (version string) {
	for unit := range e.Units() {
		producer, _ := unit.Val(dwarf.AttrProducer).(string)
		if version = versionAfter(marker, producer); version != "" {
			break
		}
	}
	return version
}

// objcImageInfo is the contents of __objc_imageinfo (objc-abi.h), with its flags
// split into bytes.
type objcImageInfo struct {
	Version                                 uint32
	Flags, SwiftABI, SwiftMinor, SwiftMajor uint8
}

// swiftByABI names the compilers that recorded only the number of their ABI.
var swiftByABI = [...]string{1: "1.0", 2: "1.1 or 1.2", 3: "2", 4: "3", 5: "4.0", 6: "4.1 or 4.2", 7: "5 or later"}

func (e *evidence) objcImageVersion() string {
	section := e.Section("__objc_imageinfo")
	if section == nil {
		return ""
	}
	var record objcImageInfo
	switch _, err := binary.Decode(e.Contents(section), binary.LittleEndian, &record); {
	case err != nil:
	case record.SwiftMajor != 0:
		return fmt.Sprintf("%d.%d", record.SwiftMajor, record.SwiftMinor)
	case int(record.SwiftABI) < len(swiftByABI):
		return swiftByABI[record.SwiftABI]
	}
	return ""
}
