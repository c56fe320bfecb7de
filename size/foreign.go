package size

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// The modules of languages that have none.
const (
	moduleC    = "C"
	moduleObjC = "Objective-C"
)

// generated says what the plain names that compilers make up are for, by how they start.
var generated = [...]struct {
	module   string
	prefixes []string
}{
	{swiftHelpers, []string{
		"symbolic ", "associated conformance ", "default associated type", "get_witness_table ", "get_type_metadata ",
		"get_underlying_", "generic environment ", "keypath", "objectdestroy", "__swift_", "_swift_FORCE_LOAD", "_swift_dead_method",
		"block_copy_helper", "block_destroy_helper", "block_descriptor", "__unnamed_", "flat unique ",
	}},
	{"[Swift AST]", []string{"__Swift_AST"}},
	{"[outlined by LLVM]", []string{outlinedByLLVM}},
	{"[exception tables]", []string{"GCC_except_table"}},
	{"[coverage instrumentation]", []string{"__covrec_", "__profc_", "__profd_", "__llvm_prf", "__llvm_profile", "__llvm_cov", "lprof"}},
	{moduleObjC, []string{"OBJC_", "_OBJC_", "objc_msgSend$"}},
}

const outlinedByLLVM = "OUTLINED_FUNCTION_"

// foreignOwner returns the owner of a symbol that is neither Swift's nor Haskell's.
// It is valid until the next name is read.
func (lb *labeller) foreignOwner(name string) claim.Owner {
	// The Objective-C records of a Swift class end in its runtime name.
	if at := strings.Index(name, "_Tt"); at > 0 {
		class, _, _ := strings.Cut(name[at:], " ")
		if tree := lb.parse(class); tree != nil {
			return lb.swiftOwner(names.OwnerOf(tree))
		}
	}
	// A block is named after its method, as in "__20-[Cart total]_block_invoke".
	if class := names.ObjCClass(strings.TrimLeft(name, "_0123456789")); class != "" {
		return claim.Owner{Module: moduleObjC, Type: class}
	}
	switch language := names.LanguageOf(name); language {
	case names.CPlusPlus, names.Rust:
		return scopedOwner(language.String(), name)
	case names.Swift:
		return claim.Owner{Module: "[Swift names that do not demangle]"}
	}
	for _, entry := range generated {
		if slices.ContainsFunc(entry.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return claim.Owner{Module: entry.module}
		}
	}
	return claim.Owner{Module: moduleC}
}

// scopedOwner reads the start of an Itanium name: its outermost scope is the module, as in
// "llvm (C++)", and the scopes before the last name or any template arguments are the type.
func scopedOwner(language, name string) claim.Owner {
	rest := strings.TrimPrefix(strings.TrimLeft(name, "_"), "Z")
	ofType := false // A vtable or type information, whose last name is a type's too.
	if len(rest) > 2 && rest[0] == 'T' && strings.IndexByte("VIST", rest[1]) >= 0 {
		rest, ofType = rest[2:], true
	}
	rest, nested := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(rest, "GV"), "ZL"), "N")
	rest = strings.TrimLeft(rest, "rVKRO")
	var scopes []string
	if len(rest) > 1 && rest[0] == 'S' && strings.IndexByte("tabsiod", rest[1]) >= 0 {
		scopes, rest, nested = append(scopes, "std"), rest[2:], true
	}
	for {
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		length, err := strconv.Atoi(rest[:digits])
		if err != nil || length > len(rest)-digits {
			break
		}
		scopes, rest = append(scopes, rest[digits:][:length]), rest[digits+length:]
	}
	if len(scopes) == 0 || !nested && !ofType {
		return claim.Owner{Module: language}
	}
	o := claim.Owner{Module: scopes[0] + " (" + language + ")"}
	if strings.HasPrefix(scopes[0], "_GLOBAL__N") { // An anonymous namespace.
		o.Module = language
	}
	if !ofType && strings.HasPrefix(rest, "E") {
		scopes = scopes[:len(scopes)-1]
	}
	o.Type = strings.ReplaceAll(strings.Join(scopes, "::"), "_GLOBAL__N_1", "(anonymous namespace)")
	return o
}
