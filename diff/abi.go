package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A location is an address in one of a build's programs.
type location struct {
	program *program.Program
	address memory.Address
}

// exports are the symbols that other images can bind to.
type exports struct {
	byName map[string]location
	at     map[location]bool
	weak   map[string]bool

	// offered is false for an executable. Nothing links against one, so what it
	// exports is an accident of how it was linked.
	offered bool
}

func readExports(programs []*program.Program) (*exports, error) {
	e := &exports{byName: map[string]location{}, at: map[location]bool{}, weak: map[string]bool{}}
	if e.offered = programs[0].Image.Kind != image.Executable; !e.offered {
		return e, nil
	}
	for _, p := range programs {
		symbols, err := p.Image.Symbols()
		if err != nil {
			return nil, err
		}
		for _, s := range symbols {
			if !s.Exported {
				continue
			}
			at := location{p, s.Address}
			e.byName[s.Name], e.at[at] = at, true
			if s.Weak {
				e.weak[s.Name] = true
			}
		}
	}
	return e, nil
}

// An export is a symbol, with the declaration that it is a part of.
type export struct {
	spelled string // Demangled, without private discriminators.
	subject string
	owner   string // The type that the subject is a member or a conformance of.

	defines   bool // The subject is a type, and cannot be there without this symbol.
	isPrivate bool // Its name has a discriminator.
}

// missingFrom returns, in order of name, the exports that other lacks and a caller could use.
func (e *exports) missingFrom(other *exports) (missing []export) {
	var parser demangle.Demangler
	for name := range e.byName {
		if _, kept := other.byName[name]; kept || isToolingSymbol(name) {
			continue
		}
		if e.weak[name] && names.LanguageOf(name) == names.CPlusPlus {
			continue // An inline function or a template's instance, of which each caller has a copy.
		}
		parser.Reset()
		if global, err := parser.Parse(name); err != nil {
			missing = append(missing, foreignExport(name))
		} else if !isIncidental(global) {
			missing = append(missing, swiftExport(global))
		}
	}
	slices.SortFunc(missing, func(a, b export) int { return cmp.Compare(a.spelled, b.spelled) })
	return missing
}

// compareExports reports each declaration that lost symbols once, and a type that
// went without its members.
func compareExports(older, newer *exports) (changes []Change) {
	if !older.offered || !newer.offered {
		return nil
	}
	lost := older.missingFrom(newer)
	if len(lost) == 0 {
		return nil
	}
	// A private member's symbol changes with the name of its source file.
	renamed := map[string]bool{}
	for _, e := range newer.missingFrom(older) {
		renamed[e.spelled] = true
	}
	lost = slices.DeleteFunc(lost, func(e export) bool { return e.isPrivate && renamed[e.spelled] })
	gone := map[string]bool{}
	for _, e := range lost {
		gone[e.subject] = gone[e.subject] || e.defines
	}
	bySubject := map[string][]string{}
	for _, e := range lost {
		subject := e.subject
		for owner := e.owner; owner != ""; owner = enclosingName(owner) {
			if gone[owner] {
				subject = owner
			}
		}
		bySubject[subject] = append(bySubject[subject], e.spelled)
	}
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		symbols := bySubject[subject]
		changes = append(changes, Change{
			Aspect: ABI, Kind: "export_removed", Subject: subject, Text: lostText(subject, symbols, gone[subject]),
			Regression: true, Breaks: true, weight: int64(len(symbols)),
		})
	}
	return changes
}

func lostText(subject string, symbols []string, isType bool) string {
	switch {
	case len(symbols) == 1 && (isType || symbols[0] == subject):
		return "is no longer exported"
	case isType:
		return fmt.Sprintf("is no longer exported (%d symbols)", len(symbols))
	}
	// The shortest is the function itself, where the others are its thunks and descriptors.
	shortest := slices.MinFunc(symbols, func(a, b string) int { return len(a) - len(b) })
	if len(symbols) == 1 {
		return fmt.Sprintf("lost the export `%s`", shortest)
	}
	return fmt.Sprintf("lost the export `%s` and %d more", shortest, len(symbols)-1)
}

// enclosingName returns a dotted name without its last part.
func enclosingName(name string) string { return name[:max(0, strings.LastIndexByte(name, '.'))] }

// isToolingSymbol reports whether a linker or a compiler defines name for its own ends.
func isToolingSymbol(name string) bool {
	switch name {
	case "_init", "_fini", "_end", "_edata", "_etext", "end", "edata", "etext", "__end__", "_bss_end__",
		"_DYNAMIC", "_GLOBAL_OFFSET_TABLE_", "__dso_handle", "__TMC_END__", "_swift_dead_method_stub":
		return true
	}
	return slices.ContainsFunc([]string{
		"__start_", "__stop_", "__bss_", "_mh_", "$ld$", "symbolic ", "associated conformance ", "default associated type",
		"__swift_reflection_version", "__swift_memcpy", "__swift_noop_", "__swift_instantiate", "_swift_FORCE_LOAD_$",
		"_swift1_autolink_entries", "__llvm_", "__profc_", "__profd_", "__covrec_", "__odr_asan",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// isIncidental reports whether a Swift symbol is of a kind that each caller makes
// its own copy of, or has no use for.
func isIncidental(global *demangle.Node) bool {
	return slices.ContainsFunc(global.Children, func(n *demangle.Node) bool {
		switch n.Kind {
		case demangle.GenericSpecialization, demangle.GenericSpecializationNotReAbstracted,
			demangle.GenericSpecializationInResilienceDomain, demangle.GenericPartialSpecialization,
			demangle.FunctionSignatureSpecialization, demangle.InlinedGenericFunction, demangle.MergedFunction,
			demangle.ExplicitClosure, demangle.ImplicitClosure, demangle.PartialApplyForwarder,
			demangle.Initializer, demangle.DefaultArgumentInitializer, demangle.ProtocolWitness,
			demangle.ReabstractionThunkHelper, demangle.ValueWitness, demangle.ModuleDescriptor,
			demangle.LazyProtocolWitnessTableAccessor, demangle.LazyProtocolWitnessTableCacheVariable,
			demangle.TypeMetadataDemanglingCache, demangle.TypeMetadataLazyCache, demangle.TypeMetadataMangledNameRef:
			return true
		case demangle.NominalTypeDescriptor, demangle.TypeMetadata, demangle.TypeMetadataAccessFunction:
			return metadata.ModuleOf(n.Child(0)) == metadata.ForeignModule
		}
		return strings.HasPrefix(n.Kind.String(), "Outlined")
	})
}

// swiftExport follows a symbol's tree down to the declaration that it is a part of.
func swiftExport(global *demangle.Node) export {
	full := global.String()
	e := export{spelled: stableName(full)}
	e.subject, e.isPrivate = e.spelled, e.spelled != full
	n := global.Child(len(global.Children) - 1)
	defines := n != nil && (n.Kind == demangle.NominalTypeDescriptor || n.Kind == demangle.ProtocolDescriptor)
	for n != nil {
		switch name := memberLabel(n); {
		case name != "":
			e.owner = typeName(n.Child(0))
			e.subject = e.owner + "." + name
		case n.Kind == demangle.ProtocolConformance:
			e.owner = typeName(names.OwnerOf(n).Type)
			e.subject = e.owner + ": " + typeName(n.Child(1))
		case metadata.IsDeclaration(n):
			e.subject, e.defines = typeName(n), defines
			e.owner = enclosingName(e.subject)
		case n.Kind == demangle.FieldOffset || n.Kind == demangle.DependentAssociatedTypeRef:
			n = n.Child(1)
			continue
		default:
			n = n.Child(0)
			continue
		}
		break
	}
	return e
}

// memberLabel returns the name by which people call a member, or "" if n is none.
func memberLabel(n *demangle.Node) string {
	var name string
	switch n.Kind {
	case demangle.Destructor, demangle.Deallocator:
		return "deinit"
	case demangle.Allocator, demangle.Constructor:
		name = "init"
	case demangle.Subscript:
		name = "subscript"
	case demangle.Function, demangle.Variable:
		name, _ = source.Name(n.Child(1))
	default:
		return ""
	}
	if n.Kind == demangle.Variable {
		return name
	}
	return name + new(source.Scope).Signature(n).Labels
}

// foreignExport is swiftExport for Objective-C, Haskell, C and the rest.
func foreignExport(name string) export {
	e := export{spelled: name, subject: name}
	switch prefix, rest, _ := strings.Cut(name, "_$_"); prefix {
	case "OBJC_CLASS", "OBJC_METACLASS", "OBJC_EHTYPE":
		e.subject, e.defines = rest, prefix == "OBJC_CLASS"
		if global, err := demangle.Parse(rest); err == nil {
			class := swiftExport(global)
			e.subject, e.isPrivate = class.subject, class.isPrivate
			e.spelled = prefix + "_$_" + e.subject
		}
	case "OBJC_IVAR":
		e.subject, e.owner = rest, enclosingName(rest)
	default:
		if spelled, ok := names.AppendForeign(nil, name); ok {
			e.spelled, e.subject = string(spelled), string(spelled)
		}
		if symbol, ok := names.ParseHaskell(name); ok && symbol.Certain() {
			e.subject = symbol.Module() + "." + symbol.Name()
		}
	}
	return e
}
