package convention

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// Of returns the signature of the Swift function whose symbol has the given tree. The
// error is a clause about the function, such as "it is async".
//
// It takes the structs and enums of a program to be frozen. Nothing in a binary marks
// those that a module with library evolution passes by address.
func Of(e *layout.Engine, global *demangle.Node) (*Signature, error) {
	d, err := declare(global)
	if err != nil {
		return nil, err
	}
	return d.place(e)
}

// OfClosure returns the signature of the code that a closure of type t points at. Its
// context is in r13.
func OfClosure(e *layout.Engine, t *demangle.Node) (*Signature, error) {
	var d declaration
	if err := d.function(t, nil, false); err != nil {
		return nil, err
	}
	return d.place(e)
}

func (d *declaration) place(e *layout.Engine) (s *Signature, err error) {
	s = &Signature{Throws: d.throws, Hidden: d.hidden}
	owner, err := d.owner(e, s)
	if err != nil {
		return nil, err
	}
	var a allocator
	for _, p := range d.params {
		if isGeneric(p.typ) {
			return nil, errGeneric
		}
		v := Value{Name: p.name, Layout: e.Of(p.typ), IsInOut: p.isInOut, IsOwned: p.isOwned}
		if err := a.pass(&v); err != nil {
			return nil, fmt.Errorf("its argument of type %s cannot be placed: %w", p.typ, err)
		}
		s.Params = append(s.Params, v)
	}
	if isGeneric(d.result) {
		return nil, errGeneric
	}
	if s.Result, err = returned(e.Of(d.result)); err != nil {
		return nil, err
	}
	if owner != nil {
		if err := d.placeSelf(e, s, &a, owner); err != nil {
			return nil, fmt.Errorf("its self, of type %s, cannot be placed: %w", owner, err)
		}
	}
	s.StackWords = a.used[Stack]
	return s, nil
}

// owner returns the type that the function is a member of, or nil.
func (d *declaration) owner(e *layout.Engine, s *Signature) (*demangle.Node, error) {
	t := d.context
	if t != nil && t.Kind == demangle.Extension {
		t = t.Child(1)
	}
	if d.conformer != nil {
		t = d.conformer
	}
	switch {
	case t == nil || t.Kind == demangle.Module:
		return nil, nil
	case t.Kind == demangle.Protocol || isGeneric(t):
		return nil, errGeneric
	case !metadata.IsDeclaration(t):
		s.Hidden = "it is a local function, which also takes what it captures"
		return nil, nil
	}
	// The object or the type gives a generic class its arguments.
	if c := e.Declaration(t); c != nil && len(c.Params) > 0 && t.Kind != demangle.Class {
		return nil, errGeneric
	}
	return t, nil
}

func (d *declaration) placeSelf(e *layout.Engine, s *Signature, a *allocator, owner *demangle.Node) error {
	self := &Value{Name: "self", Layout: e.Of(owner), IsOwned: d.receiver == consumed, Parts: []Part{{Bank: Context, Size: word}}}
	isClass := owner.Kind == demangle.Class
	switch {
	case d.receiver == theType && !isClass:
		return nil
	case d.receiver == theType:
		self.Layout = e.Of(wrap(demangle.Metatype, wrap(demangle.Type, owner)))
	case d.conformer != nil:
		protocol := e.Declaration(d.context)
		if protocol == nil || protocol.Protocol == nil {
			return fmt.Errorf("the declaration of %s is not at hand", d.context)
		}
		self.IsIndirect = !protocol.Protocol.IsClassBound
	case !isClass:
		parts, isIndirect, err := lower(self.Layout)
		if err != nil {
			return err
		}
		if self.IsIndirect = isIndirect; !isIndirect {
			for i, p := range parts {
				parts[i] = a.place(p)
			}
			self.Parts, s.MayMutate = parts, true
		}
	}
	s.Self = self
	return nil
}

// isGeneric reports whether t mentions a generic parameter or an opaque type.
func isGeneric(t *demangle.Node) (found bool) {
	metadata.Rewrite(t, func(n *demangle.Node) *demangle.Node {
		switch n.Kind {
		case demangle.DependentGenericParamType, demangle.OpaqueReturnType, demangle.OpaqueType:
			found = true
		}
		return n
	})
	return found
}
