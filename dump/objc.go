package dump

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/objc/ctype"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// An objcBuilder turns the Objective-C runtime's records into declarations.
type objcBuilder struct {
	objcSpeller
	image *image.Image
	swift *metadata.Reader

	entries   []*objcEntry // protocols, classes and then categories, each by name
	classes   map[string]*objcEntry
	protocols map[string]*objcEntry
}

// An objcEntry is an ObjCDeclaration while it is gathered.
type objcEntry struct {
	ObjCDeclaration
	members *objc.Members
	class   *objc.Class    // if it is one
	base    objc.ClassRef  // its superclass, or the class that it extends
	tree    *demangle.Node // Swift's name for it, or for the class that it extends
	module  string         // Swift's, if that is known

	inSwiftView bool
	inHeaders   bool
}

func newObjCBuilder(img *image.Image, catalog *objc.Catalog, swift *metadata.Reader) *objcBuilder {
	o := &objcBuilder{image: img, swift: swift, classes: map[string]*objcEntry{}, protocols: map[string]*objcEntry{}}
	for _, p := range catalog.Protocols {
		e := o.add(Protocol, p.Name, p.Address, &p.Members)
		e.nameInSwift(objc.SwiftName(p.Name))
		e.IsSwift = p.IsSwift || e.tree != nil
		e.InSDK = !e.IsSwift && isSDKName(p.Name)
		o.protocols[p.Name] = e
	}
	for _, c := range catalog.Classes {
		e := o.add(Class, c.Name, c.Address, &c.Members)
		e.class, e.base, e.IsSwift, e.InstanceSize = c, c.Superclass, c.IsSwift, c.InstanceSize
		e.Superclass = c.Superclass.String()
		if context := o.contextOf(c); context != nil {
			e.nameInSwift(context.Tree)
		} else if c.IsSwift {
			e.nameInSwift(objc.SwiftName(c.Name))
		}
		o.classes[c.Name] = e
	}
	for _, c := range catalog.Categories {
		e := o.add(Category, c.Name, c.Address, &c.Members)
		e.base, e.Class = c.Class, c.Class.String()
		if class := o.classes[c.Class.Name]; class != nil {
			e.nameInSwift(class.tree)
		} else {
			e.nameInSwift(c.Class.SwiftName())
		}
		e.module = "" // the class's says nothing of the category's
	}
	kinds := []string{Protocol, Class, Category}
	slices.SortStableFunc(o.entries, func(a, b *objcEntry) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name))
	})
	return o
}

func (o *objcBuilder) add(kind, name string, addr memory.Address, members *objc.Members) *objcEntry {
	e := &objcEntry{members: members, ObjCDeclaration: ObjCDeclaration{
		Name: name, Kind: kind, Address: addr, Protocols: append([]string{}, members.Protocols...),
	}}
	o.entries = append(o.entries, e)
	return e
}

// contextOf returns the Swift record of a class, or nil.
func (o *objcBuilder) contextOf(c *objc.Class) *metadata.Context {
	if c.SwiftDescriptor == 0 {
		return nil
	}
	context, err := o.swift.Context(c.SwiftDescriptor)
	if err != nil || context.Kind != metadata.KindClass {
		return nil
	}
	return context
}

func (e *objcEntry) nameInSwift(tree *demangle.Node) {
	if tree != nil {
		e.tree, e.module, e.SwiftName = tree, metadata.ModuleOf(tree), optional.Of(tree.String())
	}
}

// objcDeclarations is Declarations for the Objective-C view, which needs neither
// the symbols nor most of Swift's metadata.
func objcDeclarations(p *program.Program, opts Options) (report *Report, err error) {
	err = memory.Guard(func() error {
		report = newReport(p.Image)
		report.Notes = []string{"The file has no Objective-C class, category or protocol."}
		o := newObjCBuilder(p.Image, p.ObjC(), metadata.NewReader(p.Image))
		if len(o.entries) > 0 {
			report.Notes = []string{"No Objective-C class, category or protocol matches."}
		}
		report.Problems = p.Problems()
		return o.finish(report, opts)
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

// finish adds what opts selects to a report that already has its Swift.
func (o *objcBuilder) finish(r *Report, opts Options) error {
	incidental := opts.Language == AsWritten && (len(r.Modules) > 0 || len(o.classes) > 0)
	for _, class := range o.classes {
		incidental = incidental && class.IsSwift
	}
	selected := slices.DeleteFunc(slices.Clone(o.entries), func(e *objcEntry) bool { return !o.selects(opts, e) })
	for _, e := range selected {
		e.inHeaders = opts.Language == ObjectiveC || opts.Language == AsWritten && !e.inSwiftView && !(incidental && e.InSDK)
	}
	// The headers are spelled first, so that they declare no more than they use.
	if r.Headers = o.headers(selected); r.Headers != nil {
		r.Headers.Incidental = incidental
	}
	lists := map[string]*[]*ObjCDeclaration{Class: &r.ObjCClasses, Category: &r.ObjCCategories, Protocol: &r.ObjCProtocols}
	for _, e := range selected {
		if !e.inHeaders {
			o.spell(e)
		}
		e.Module = cmp.Or(e.module, o.ownModule())
		*lists[e.Kind] = append(*lists[e.Kind], &e.ObjCDeclaration)
	}

	switch {
	case o.exhausted():
		return errTooMuchText
	case len(r.Modules) == 0 && r.Headers != nil:
		r.Notes = []string{}
	case r.IsEmpty() && len(selected) > 0 && opts.Language == Swift:
		r.Notes = append(r.Notes, "Its Objective-C is left out of this view.")
	case r.IsEmpty() && len(o.entries) > 0 && len(opts.Modules) > 0:
		r.Notes = append(r.Notes, fmt.Sprintf("What was written in Objective-C counts as module %q.", o.ownModule()))
	}
	return nil
}

func (o *objcBuilder) selects(opts Options, e *objcEntry) bool {
	if len(opts.Modules) > 0 && !slices.Contains(opts.Modules, cmp.Or(e.module, o.ownModule())) {
		return false
	}
	return opts.Type == nil || opts.Type.MatchString(cmp.Or(e.Class, e.Name)) ||
		e.SwiftName != nil && opts.Type.MatchString(*e.SwiftName)
}

// ownModule names the module of what records none. A framework's is called as
// its binary is.
func (o *objcBuilder) ownModule() string {
	name, _, _ := strings.Cut(path.Base(cmp.Or(o.image.InstallName, filepath.ToSlash(o.image.Path))), ".")
	return name
}

// spell fills in e's source and members.
func (o *objcBuilder) spell(e *objcEntry) {
	name := ctype.Identifier(e.Name)
	switch {
	case e.Kind == Protocol:
		e.Source = "@protocol " + name
	case e.Kind == Category:
		e.Source = "@interface " + e.baseIdentifier() + " (" + name + ")"
	case e.Superclass != "":
		e.Source = "@interface " + name + " : " + e.baseIdentifier()
	case e.class.IsRoot:
		e.Source, e.Note = "@interface "+name, "a root class"
	default:
		e.Source, e.Note = "@interface "+name, "its superclass is set at run time"
	}
	if list := o.scope.ProtocolList(e.Protocols); list != "" {
		e.Source += " " + list
	}
	o.spend(e.Source)
	e.Ivars = []*Ivar{}
	if e.class != nil {
		e.Ivars = o.ivars(e.class.Ivars, o.inheritedIvars(e))
	}
	e.Methods = o.methods(e.members, o.requirements(e))
	e.Properties = o.properties(e.members)
	for _, p := range e.Properties { // a class copies the mark along with its protocol's property
		p.Optional = p.Optional && e.Kind == Protocol
	}
}

func (e *objcEntry) baseIdentifier() string {
	return ctype.Identifier(cmp.Or(e.Class, e.Superclass, "UnknownClass"))
}

// maxAncestors is how far the ancestors of a class or a protocol are followed.
const maxAncestors = 64

// inheritedIvars returns the names that e's ancestors have used, which a header
// cannot declare again.
func (o *objcBuilder) inheritedIvars(e *objcEntry) map[string]bool {
	names := map[string]bool{}
	for range maxAncestors {
		if e = o.classes[e.base.Name]; e == nil || o.exhausted() {
			break
		}
		for _, v := range e.Ivars {
			names[o.spend(v.declared)] = true
		}
	}
	return names
}

// requirements returns the encodings of the methods in the protocols that e
// adopts. They name the classes and blocks that a class's own encodings do not.
func (o *objcBuilder) requirements(e *objcEntry) map[methodKey]string {
	if e.Kind == Protocol {
		return nil
	}
	encodings := map[methodKey]string{}
	pending := slices.Clone(e.Protocols)
	for i := 0; i < min(len(pending), maxAncestors) && !o.exhausted(); i++ {
		p := o.protocols[pending[i]]
		if p == nil || slices.Index(pending, pending[i]) < i {
			continue
		}
		pending = append(pending, p.Protocols[:min(len(p.Protocols), maxAncestors)]...)
		for static, m := range p.members.AllMethods() {
			encodings[methodKey{o.spend(m.Selector), static}] = m.Types
		}
	}
	return encodings
}
