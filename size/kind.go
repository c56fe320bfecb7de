package size

import (
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// The names of the rows under [ByKind].
const (
	KindCode           = "code"
	KindSpecialisation = "generic specialisations"
	KindOutlined       = "outlined helpers"
	KindMetadata       = "metadata"
	KindReflection     = "reflection data"
	KindWitnessTable   = "witness tables"
	KindStrings        = "strings"
	KindData           = "data"
	KindUnwind         = "unwind tables"
	KindSymbols        = "symbols"
	KindDebug          = "debug info"
	KindLinker         = "linker tables"
	KindSignature      = "code signature"
	KindHeaders        = "headers"
	KindPadding        = "padding"
	KindOtherSlices    = "other slices"
	KindResources      = "resources"
	KindOther          = "other"
)

// claimedKinds has "" where the section decides.
var claimedKinds = [...]string{
	claim.Code: KindCode, claim.Metadata: KindMetadata, claim.Reflection: KindReflection, claim.WitnessTable: KindWitnessTable,
	claim.Specialisation: KindSpecialisation, claim.Outlined: KindOutlined, claim.Strings: KindStrings,
}

// sectionKinds goes by how a name starts, without its dots and underscores. The first match holds.
var sectionKinds = [...]struct{ kind, prefixes string }{
	{KindReflection, "swift5_fieldmd swift5_reflstr swift5_typeref swift5_assocty swift5_capture swift5_builtin swift5_mpenum " +
		"swift3_fieldmd swift3_reflstr swift3_typeref swift3_assocty swift3_capture swift3_builtin " +
		"swift4_fieldmd swift4_reflstr swift4_typeref swift4_assocty swift4_capture swift4_builtin"},
	{KindStrings, "cstring ustring cfstring oslogstring rodata.str objc_methname objc_classname objc_methtype"},
	{KindDebug, "debug_ zdebug_ apple_ swift_ast gdb_index gnu_debug stab"},
	{KindMetadata, "swift objc_ constg_swiftt"},
	{KindUnwind, "eh_frame unwind_info compact_unwind gcc_except_tab sframe"},
	{KindSymbols, "symtab strtab dynsym dynstr"},
	{KindLinker, "rel got auth_got auth_ptr la_symbol_ptr nl_symbol_ptr dynamic hash gnu.hash gnu.version interp group"},
	{KindHeaders, "shstrtab note"},
}

// kindOfPart says what the bytes of a part are for, unless a claim says otherwise.
func kindOfPart(part *image.Section) string {
	switch name := part.Name; {
	case part.Code:
		return KindCode
	case name == image.PartPadding:
		return KindPadding
	case name == image.PartSignature:
		return KindSignature
	case name == image.PartSymbolTable, name == image.PartStringTable:
		return KindSymbols
	case part.Segment == "__LINKEDIT":
		return KindLinker
	case part.Segment == "__DWARF":
		return KindDebug
	case strings.Contains(name, " header"):
		return KindHeaders
	case strings.HasSuffix(name, " slice"):
		return KindOtherSlices
	}
	name := strings.TrimLeft(part.Name, "._")
	for _, entry := range sectionKinds {
		for prefix := range strings.SplitSeq(entry.prefixes, " ") {
			if strings.HasPrefix(name, prefix) {
				return entry.kind
			}
		}
	}
	if part.Loaded && part.Segment != "__LLVM" {
		return KindData
	}
	return KindOther
}
