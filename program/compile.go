package program

import (
	"context"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/compiler"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Compile returns the program that a Swift source file compiles to.
func Compile(ctx context.Context, source compiler.Source, opts image.Options) (*Program, error) {
	img, err := source.Image(ctx, opts)
	if err != nil {
		return nil, err
	}
	p := New(img)
	p.SourceModule = source.Module()
	return p, nil
}

// IsUserCode reports whether a listing of functions should hold the one with the
// given name and tree, which is nil unless the name is Swift's. That is all of a
// binary's. Of a source file's it is those that the file declares, without what
// the compiler and the linker bring along.
func (p *Program) IsUserCode(name string, tree *demangle.Node) bool {
	// Top-level code is in main or, if it awaits, in the parts of async_Main.
	if p.SourceModule == "" || name == "main" || strings.Contains(name, "async_Main") {
		return true
	}
	if tree == nil {
		return false
	}
	for _, part := range tree.Children {
		switch part.Kind {
		case demangle.ValueWitness, demangle.TypeMetadataAccessFunction, demangle.TypeMetadataCompletionFunction,
			demangle.TypeMetadataInstantiationFunction, demangle.LazyProtocolWitnessTableAccessor,
			demangle.BaseWitnessTableAccessor, demangle.AssociatedTypeWitnessTableAccessor,
			demangle.OutlinedCopy, demangle.OutlinedConsume, demangle.OutlinedRetain, demangle.OutlinedRelease,
			demangle.OutlinedInitializeWithCopy, demangle.OutlinedInitializeWithTake,
			demangle.OutlinedAssignWithCopy, demangle.OutlinedAssignWithTake, demangle.OutlinedDestroy:
			return false
		}
	}
	return names.OwnerOf(tree).Module == p.SourceModule
}
