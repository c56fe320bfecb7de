package program

import (
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// objcLibrary tells the layout engine what only Objective-C's records do: the
// @objc protocols, which have no Swift descriptor, and the sizes of classes.
type objcLibrary struct {
	protocols func() map[string]*metadata.Context // by path
	classes   func() map[string]*objc.Class       // by name
}

// newObjCLibrary reads the records of programs when they are first needed.
func newObjCLibrary(programs func() []*Program) *objcLibrary {
	return &objcLibrary{
		protocols: sync.OnceValue(func() map[string]*metadata.Context { return objcProtocols(programs()) }),
		classes:   sync.OnceValue(func() map[string]*objc.Class { return objcClasses(programs()) }),
	}
}

func objcProtocols(programs []*Program) map[string]*metadata.Context {
	protocols := map[string]*metadata.Context{}
	for _, p := range programs {
		for _, protocol := range p.ObjC().Protocols {
			if tree := objc.SwiftName(protocol.Name); metadata.IsDeclaration(tree) {
				module := &demangle.Node{Kind: demangle.Module, Text: metadata.ModuleOf(tree)}
				protocols[metadata.Path(tree)] = &metadata.Context{
					Kind: metadata.KindProtocol, Name: tree.Child(1).Text, Tree: tree,
					Parent:   &metadata.Context{Kind: metadata.KindModule, Name: module.Text, Tree: module},
					Protocol: &metadata.Protocol{IsClassBound: true, IsObjC: true},
				}
			}
		}
	}
	return protocols
}

func objcClasses(programs []*Program) map[string]*objc.Class {
	classes := map[string]*objc.Class{}
	for _, p := range programs {
		for _, class := range p.ObjC().Classes {
			if !class.IsSwift && classes[class.Name] == nil {
				classes[class.Name] = class
			}
		}
	}
	return classes
}

func (o *objcLibrary) Declaration(name *demangle.Node) *metadata.Context {
	if n := metadata.Unwrap(name); n == nil || n.Kind != demangle.Protocol {
		return nil
	}
	return o.protocols()[metadata.Path(name)]
}

func (*objcLibrary) AssociatedType(*demangle.Node, string) *demangle.Node { return nil }

// StoredLayout returns the size of a class, if all of its ancestors are at hand
// and none has outgrown the room that its subclass left for it.
func (o *objcLibrary) StoredLayout(name *demangle.Node) *metadata.StoredLayout {
	if name.Kind != demangle.Class || metadata.ModuleOf(name) != metadata.ForeignModule || name.Child(1) == nil {
		return nil
	}
	class := o.classes()[name.Child(1).Text]
	for c, depth := class, 0; c != nil && depth < layout.MaxDepth; depth++ {
		if c.IsRoot || c.Superclass.Name == "NSObject" {
			return &metadata.StoredLayout{Size: uint64(class.InstanceSize), Alignment: memory.WordSize}
		}
		parent := o.classes()[c.Superclass.Name]
		if parent == nil || parent.InstanceSize > c.InstanceStart {
			break
		}
		c = parent
	}
	return nil
}
