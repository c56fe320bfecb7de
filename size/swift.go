package size

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/size/internal/infer"
	"github.com/bonnet/bonnet/swift/demangle"
)

// swiftHelpers is the module of what the compiler writes for no one declaration.
const swiftHelpers = "[Swift helpers]"

func (lb *labeller) labelSwift(s *symbol, tree *demangle.Node) {
	declared := names.OwnerOf(tree)
	s.owner, s.vague = lb.owner(lb.swiftOwner(declared)), declared.Module == ""
	if s.Code {
		s.kind, s.swift, s.binding = kindOfCode(tree), true, infer.BindingOf(tree)
	} else {
		s.kind, s.fixedSize = describeData(tree)
	}
	if lb.advice {
		lb.advise(&s.label, tree, declared.Type)
	}
}

// swiftOwner's result is valid until the next name is read.
func (lb *labeller) swiftOwner(declared names.Owner) claim.Owner {
	o := claim.Owner{Module: declared.Module}
	if o.Module == "" {
		o.Module = swiftHelpers
	}
	if lb.types && declared.Type != nil {
		o.Type = lb.print(declared.Type)
	}
	return o
}

// functionName prints a tree. It adds the context that swift-demangle leaves out of a
// variable's initialiser, or those of all the variables called "shared" would be one row.
func (lb *labeller) functionName(tree *demangle.Node) string {
	name := strings.Clone(lb.print(tree))
	if subject := subjectOf(tree); subject.Kind == demangle.GlobalVariableOnceFunction || subject.Kind == demangle.GlobalVariableOnceToken {
		return name + " in " + lb.print(subject.Child(0))
	}
	return name
}

// subjectOf returns what a symbol names, without the attributes before it.
func subjectOf(tree *demangle.Node) *demangle.Node {
	subject := tree
	if tree.Kind == demangle.Global {
		for _, child := range tree.Children {
			if child.Kind != demangle.Suffix {
				subject = child
			}
		}
	}
	return subject
}

// kindOfCode counts a closure or thunk of a specialisation as one too.
func kindOfCode(tree *demangle.Node) claim.Kind {
	for _, child := range tree.Children {
		switch child.Kind {
		case demangle.GenericSpecialization, demangle.GenericSpecializationNotReAbstracted, demangle.GenericSpecializationPrespecialized,
			demangle.GenericSpecializationInResilienceDomain, demangle.GenericPartialSpecialization,
			demangle.GenericPartialSpecializationNotReAbstracted:
			return claim.Specialisation
		case demangle.PartialApplyForwarder, demangle.PartialApplyObjCForwarder:
			return kindOfCode(child)
		}
		if strings.HasPrefix(child.Kind.String(), "Outlined") {
			return claim.Outlined
		}
	}
	return claim.Code
}

// describeData says what a symbol that is not code is for, and its size if the ABI fixes that.
func describeData(tree *demangle.Node) (kind claim.Kind, size uint8) {
	const word, relativePointer = memory.WordSize, 4
	if tree.Find(demangle.AsyncFunctionPointer) != nil {
		return claim.Metadata, 2 * relativePointer
	}
	if tree.Find(demangle.OutlinedVariable) != nil || tree.Find(demangle.OutlinedReadOnlyObject) != nil {
		return claim.BySection, 0
	}
	switch subjectOf(tree).Kind {
	case demangle.Variable, demangle.Static, demangle.Function:
		return claim.BySection, 0
	case demangle.GlobalVariableOnceToken:
		return claim.BySection, word
	case demangle.ReflectionMetadataFieldDescriptor, demangle.ReflectionMetadataAssocTypeDescriptor,
		demangle.ReflectionMetadataBuiltinDescriptor, demangle.ReflectionMetadataSuperclassDescriptor:
		return claim.Reflection, 0
	case demangle.ProtocolWitnessTable, demangle.ProtocolWitnessTablePattern, demangle.GenericProtocolWitnessTable,
		demangle.ResilientProtocolWitnessTable, demangle.ProtocolSelfConformanceWitnessTable, demangle.ValueWitnessTable:
		return claim.WitnessTable, 0
	case demangle.LazyProtocolWitnessTableCacheVariable:
		return claim.WitnessTable, word
	case demangle.TypeMetadataLazyCache, demangle.TypeMetadataDemanglingCache, demangle.FieldOffset, demangle.MethodDescriptor:
		return claim.Metadata, word
	case demangle.TypeMetadataSingletonInitializationCache:
		return claim.Metadata, 2 * word
	case demangle.NominalTypeDescriptorRecord, demangle.ProtocolDescriptorRecord, demangle.ProtocolConformanceDescriptorRecord:
		return claim.Metadata, relativePointer
	}
	return claim.Metadata, 0
}

// advise notes which generic function or conformance a name is a part of. The type is
// the one around it, or nil.
func (lb *labeller) advise(l *label, tree, typ *demangle.Node) {
	subject := subjectOf(tree)
	if l.kind == claim.Specialisation {
		l.generic = lb.keep(lb.print(subject))
	}
	if typ == nil || typ.Kind == demangle.Protocol { // A protocol's extension is no conformance.
		return
	}
	if protocol := protocolServed(subject); synthesisedAs(protocol) != "" || strings.HasSuffix(identifier(typ), codingKeys) {
		l.conformance = conformanceOf(lb.keep(lb.print(typ)), protocol)
	}
}

// protocolServed returns the standard protocol, if any, that a symbol helps a type conform to.
func protocolServed(subject *demangle.Node) string {
	if subject.Kind == demangle.Static || subject.Kind == demangle.Getter {
		subject = subject.Child(0)
	}
	if c := subject.Find(demangle.ProtocolConformance); c != nil {
		protocol := c.Child(1)
		if protocol != nil && protocol.Kind == demangle.Type {
			protocol = protocol.Child(0)
		}
		if module := protocol.Child(0); module == nil || module.Text != "Swift" {
			return ""
		}
		return identifier(protocol)
	}
	if subject == nil {
		return ""
	}
	argument := ""
	if labels := subject.Find(demangle.LabelList); labels != nil && len(labels.Children) == 1 {
		argument = labels.Children[0].Text
	}
	switch name := identifier(subject); {
	case name == "__derived_struct_equals", name == "__derived_enum_equals":
		return "Equatable"
	case name == "hashValue", name == "hash" && argument == "into":
		return "Hashable"
	case name == "encode" && argument == "to" && takes(subject, "Encoder"):
		return "Encodable"
	case argument == "from" && (subject.Kind == demangle.Allocator || subject.Kind == demangle.Constructor) && takes(subject, "Decoder"):
		return "Decodable"
	}
	return ""
}

// takes reports whether a function's only parameter is an existential of the named protocol.
func takes(function *demangle.Node, protocol string) bool {
	n := function.Find(demangle.Type)
	for depth := 0; n != nil && n.Kind != demangle.Protocol && depth < demangle.MaxDepth; depth++ {
		switch n.Kind {
		case demangle.FunctionType:
			n = n.Find(demangle.ArgumentTuple)
		case demangle.DependentGenericType, demangle.TupleElement:
			n = n.Find(demangle.Type)
		default:
			n = n.Child(0)
		}
	}
	return identifier(n) == protocol
}

// identifier returns a declaration's own name, without the discriminator of a private one.
func identifier(declaration *demangle.Node) string {
	name := declaration.Child(1)
	if name != nil && name.Kind == demangle.PrivateDeclName {
		name = name.Child(1)
	}
	if name == nil {
		return ""
	}
	return name.Text
}
