package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// addLegacyTypes declares the types of a program from before Swift 5.
func (b *builder) addLegacyTypes() {
	legacy := b.catalog.Legacy()
	if legacy == nil {
		return
	}
	// Such programs often hold the standard library itself.
	for _, t := range legacy.Types {
		b.module(metadata.ModuleOf(t.Tree)).hasRecords = true
	}
	for _, t := range legacy.Types {
		d := b.declarationNamed(t.Tree)
		if d == nil || b.exhausted() {
			continue
		}
		d.Address, d.superclass, d.stored = optional.Of(t.Descriptor), t.Superclass, t.Fields
		if t.HasFields || d.Kind == Protocol {
			d.Note = ""
		}
	}
	for _, c := range legacy.Conformances {
		conformer := b.declarationNamed(c.Type.Type)
		if conformer != nil {
			conformer.learnParams(c.Type.Type)
		}
		d := b.extension(c.Module, conformer, c.Type.Type, nil)
		d.conformances = append(d.conformances, c)
	}
}

// learnParams takes a type's generic parameters from a name that applies it to
// them, as that of a conformance does.
func (d *declaration) learnParams(self *demangle.Node) {
	if self = metadata.Unwrap(self); !metadata.IsBound(self) {
		return
	}
	args := self.Child(1).Children
	if slices.ContainsFunc(args, func(arg *demangle.Node) bool {
		return metadata.Unwrap(arg).Kind != demangle.DependentGenericParamType
	}) {
		return
	}
	d.params = make([]metadata.Param, len(args))
	for i, arg := range args {
		arg = metadata.Unwrap(arg)
		d.params[i] = metadata.Param{Depth: arg.Child(0).Index, Index: arg.Child(1).Index}
	}
}

func (b *builder) isLegacyModule(name string) bool {
	return b.catalog.Legacy() != nil && b.modules[name] != nil && b.modules[name].hasRecords
}

// addLegacyClasses adds what only Objective-C's records say of an old program's
// classes: their superclasses and, before Swift 3, their stored properties.
func (b *builder) addLegacyClasses(p *program.Program) {
	if len(b.byContext) > 0 {
		return
	}
	for _, class := range p.ObjC().Classes {
		if !class.IsSwift || class.SwiftDescriptor != 0 || b.exhausted() {
			continue
		}
		d := b.declarationNamed(b.catalog.ObjCClass(class.Name))
		if d == nil {
			continue
		}
		// Every root class of Swift's descends from this one, in the runtime.
		if name := class.Superclass.Name; d.superclass == nil && name != "" && !strings.HasSuffix(name, "SwiftObject") {
			d.superclass = b.catalog.ObjCClass(name)
		}
		if d.stored == nil {
			for _, ivar := range class.Ivars {
				d.stored = append(d.stored, metadata.Field{
					Name: ivar.Name, Type: metadata.Unknown("this release of Swift did not record it"), IsVar: true,
				})
			}
		}
		d.Note = ""
	}
}
