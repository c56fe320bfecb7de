package remote

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/swift/literal"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// Encode reads a literal as a value for the process.
func (p *Process) Encode(l *layout.Layout, text string) (*literal.Value, error) {
	return literal.Encode(p.Runtime.Engine, p, l, text)
}

// Function implements literal.Target. A Swift function will do if its type is the
// pointer's, as the two conventions agree on numbers and pointers.
func (p *Process) Function(name string, t *demangle.Node) (memory.Address, error) {
	found, err := Named(name, p.modules...)
	if err != nil {
		return 0, err
	}
	want, err := convention.OfClosure(p.Runtime.Engine, t)
	if err != nil {
		return 0, err
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(f *Function) bool {
		if f.Tree == nil {
			return false
		}
		s, err := p.Signature(f, "")
		return err != nil || s.Self != nil || s.Hidden != "" || TypeOf(s) != TypeOf(want) || !s.SuitsC()
	})
	if len(fitting) != 1 {
		return 0, fmt.Errorf("%d of these have that type:%s", len(fitting), Candidates(found))
	}
	return p.Entry(fitting[0])
}

// CheckObject implements literal.Target.
func (p *Process) CheckObject(addr memory.Address, want *demangle.Node) error {
	t, err := p.Runtime.ObjectType(addr)
	if err != nil {
		return err
	}
	if counts, err := p.Runtime.Counts(addr); err != nil || counts.IsDeiniting {
		return fmt.Errorf("the object at %s is no longer alive", addr)
	}
	want = metadata.Unwrap(want)
	if want.Kind == demangle.ProtocolListWithAnyObject {
		return nil
	}
	for class, depth := t, 0; class != nil && depth < layout.MaxDepth; class, depth = class.Superclass(), depth+1 {
		isGeneric := class.Declaration != nil && len(class.Declaration.Params) > 0
		if isGeneric && metadata.IsBound(want) {
			if class.Name() == want.String() {
				return nil
			}
		} else if class.Declaration != nil && class.Declaration == p.Runtime.Engine.Declaration(want) {
			return nil
		}
	}
	return fmt.Errorf("the object at %s is a %s", addr, t.Name())
}

// ImmortalArray implements literal.Target, with the header of the empty array.
func (p *Process) ImmortalArray() ([]byte, error) {
	addr, err := p.Symbol("_swiftEmptyArrayStorage")
	if err != nil {
		return nil, err
	}
	return memory.Bytes(p.Runtime.Memory, addr, live.HeaderSize)
}

// Retains returns the calls that retain objects.
func (p *Process) Retains(objects ...memory.Address) (frames []*Frame, _ error) {
	for _, object := range objects {
		f, err := p.Frame("swift_retain", uint64(object))
		if err != nil {
			return nil, err
		}
		frames = append(frames, f)
	}
	return frames, nil
}

// Metadata has the process complete the metadata of a type that is not generic.
func (p *Process) Metadata(t *demangle.Node) (memory.Address, error) {
	const complete = 0 // A MetadataRequest.
	for _, m := range p.modules {
		if !m.HasSwift {
			continue
		}
		switch c := m.Swift().Declaration(t); {
		case c == nil || c.Nominal == nil:
		case len(c.Params) > 0:
			return 0, fmt.Errorf("%s is generic", c)
		case c.Nominal.Accessor != 0:
			return p.Call(c.Nominal.Accessor+m.Bias, complete)
		}
	}
	return 0, fmt.Errorf("the metadata of %s was not found", t)
}
