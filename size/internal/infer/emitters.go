package infer

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Binding says how surely a Swift function was emitted by the module that declares it.
type Binding uint8

// The bindings.
const (
	Shared   Binding = iota // Each module that needs it emits it: a specialisation, a thunk, an outlined helper.
	Opening                 // It has no module in its name, and comes first in the one that emits it: main.
	Declared                // Only if it is inlinable does another module emit a copy.
	Fixed                   // No other module emits it.
)

// BindingOf returns the binding of the function whose symbol has the given tree.
func BindingOf(tree *demangle.Node) Binding {
	subject := tree.Child(0) // Any attribute comes first.
	if subject == nil {
		return Shared
	}
	switch subject.Kind {
	case demangle.ProtocolWitness, demangle.Deallocator, demangle.TypeMetadataCompletionFunction, demangle.DispatchThunk:
		return Fixed
	case demangle.TypeMetadataAccessFunction:
		if t := metadata.Unwrap(subject.Child(0)); t != nil && metadata.IsDeclaration(t) && len(metadata.Arguments(t)) == 0 {
			return Fixed
		}
	case demangle.Function, demangle.Static, demangle.Allocator, demangle.Constructor, demangle.Destructor,
		demangle.Getter, demangle.Setter, demangle.ModifyAccessor, demangle.ReadAccessor, demangle.UnsafeMutableAddressor,
		demangle.Initializer, demangle.GlobalVariableOnceFunction, demangle.ValueWitness:
		return Declared
	}
	return Shared
}

// A Function is one that has a Swift symbol.
type Function struct {
	Module  string // As [names.OwnerOf] gives it.
	Binding Binding
}

// Emitters returns the module that emitted each of an image's Swift functions, which are
// given in address order. It is for functions with symbols what [Code] is for those without.
func Emitters(img *image.Image, functions []Function) []string {
	elsewhere := loadedModules(img)
	nextFixed := make([]string, len(functions)+1)
	for i, f := range slices.Backward(functions) {
		if nextFixed[i] = nextFixed[i+1]; f.Binding == Fixed && isReal(f.Module) {
			nextFixed[i] = f.Module
			if f.Module != nextFixed[i+1] {
				elsewhere[f.Module] = true
			}
		}
	}
	emitters := make([]string, len(functions))
	var lastFixed, current string
	for i, f := range functions {
		atBorder := lastFixed != nextFixed[i] || lastFixed == ""
		switch {
		case f.Binding == Opening:
			current = ""
		case f.Binding == Shared || !isReal(f.Module): // It follows the first function that needs it.
		case f.Binding == Fixed:
			lastFixed, current = f.Module, f.Module
		case f.Module == lastFixed, atBorder && (f.Module == nextFixed[i] || !elsewhere[f.Module]):
			current = f.Module
		}
		emitters[i] = current
	}
	for i := len(functions) - 2; i >= 0; i-- {
		emitters[i] = cmp.Or(emitters[i], emitters[i+1])
	}
	return emitters
}

// HasSwiftMain reports whether the image's main function is one that swiftc wrote.
func HasSwiftMain(img *image.Image) bool {
	return img.Section("__swift5_entry") != nil || img.Section("swift5_entry") != nil
}
