package convention

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// maxParts is how many registers one value may take. A larger one goes by address.
const maxParts = 4

// maxLeaves bounds the fields that are visited in one value. Empty ones take no
// register, so hostile metadata could otherwise nest them without end.
const maxLeaves = 1 << 12

func builtinName(l *layout.Layout) string {
	return strings.TrimPrefix(metadata.Unwrap(l.Type).Text, "Builtin.")
}

// A lowering cuts a value into parts. Each float is one, and integers, references and
// enums that share a word are one.
type lowering struct {
	parts  []Part
	leaves int
}

// lower returns the parts of a value, not yet numbered, or that it goes by address.
func lower(l *layout.Layout) (parts []Part, isIndirect bool, err error) {
	if !l.IsKnown() {
		return nil, false, errors.New(l.Unknown)
	}
	if l.IsAddressOnly() {
		return nil, true, nil
	}
	var lo lowering
	if err := lo.add(l, 0); err != nil {
		return nil, false, err
	}
	if len(lo.parts) > maxParts {
		return nil, true, nil
	}
	for i := range lo.parts {
		lo.parts[i].alignStart()
	}
	return lo.parts, false, nil
}

// alignStart moves the start of p back to that of the smallest aligned integer that covers it.
func (p *Part) alignStart() {
	end, unit := p.Offset+p.Size, uint64(1)
	for p.Offset&^(unit-1)+unit < end {
		unit *= 2
	}
	p.Offset &^= unit - 1
	p.Size = end - p.Offset
}

func (lo *lowering) add(l *layout.Layout, offset uint64) error {
	if lo.leaves++; lo.leaves > maxLeaves {
		return errors.New("it has too many fields")
	}
	switch {
	case isResilient(l):
		return fmt.Errorf("%s is resilient", l.Type)
	case l.Kind == layout.Enum && l.Enum != nil:
		return lo.addEnum(l, offset)
	case l.Partial != "":
		return errors.New(l.Partial)
	case l.Kind == layout.Opaque || l.Kind == layout.Array:
		return fmt.Errorf("the registers of %s are not known", l.Type)
	case l.Kind == layout.Metatype && l.Size > 0 && isValueMetatype(l.Type):
		return fmt.Errorf("%s may take no register", l.Type)
	case l.Kind == layout.Builtin:
		return lo.addBuiltin(l, offset)
	case len(l.Fields) == 0:
		lo.addBytes(offset, l.Size)
	}
	for _, f := range l.Fields {
		if err := lo.add(f.Layout, offset+f.Offset); err != nil {
			return err
		}
	}
	return nil
}

func isValueMetatype(t *demangle.Node) bool {
	t = metadata.Unwrap(t)
	instance := metadata.Unbound(t.Find(demangle.Type))
	return t.Kind == demangle.Metatype && instance != nil && instance.Kind != demangle.Class
}

var system = sync.OnceValue(frozen.Linux)

// isResilient reports whether one of the system's libraries hides the type's layout.
func isResilient(l *layout.Layout) bool {
	if l.Declaration == nil || l.Kind == layout.Reference {
		return false
	}
	c := system().Declaration(l.Declaration.Tree)
	return c != nil && c.Nominal != nil && c.Nominal.IsHidden
}

func (lo *lowering) addEnum(l *layout.Layout, offset uint64) error {
	for _, c := range l.Enum.Cases {
		switch {
		case c.Payload == nil:
		case l.Enum.Strategy == layout.Singleton:
			return lo.add(c.Payload, offset)
		default: // its floats travel as integers, but it may be one that cannot be placed
			inner := lowering{leaves: lo.leaves}
			if err := inner.add(c.Payload, 0); err != nil {
				return err
			}
			lo.leaves = inner.leaves
		}
	}
	lo.addBytes(offset, l.Size)
	return nil
}

func (lo *lowering) addBuiltin(l *layout.Layout, offset uint64) error {
	switch name := builtinName(l); {
	case name == "FPIEEE32" || name == "FPIEEE64":
		lo.parts = append(lo.parts, Part{Bank: Float, Offset: offset, Size: l.Size})
	case strings.HasPrefix(name, "FP") || strings.HasPrefix(name, "Vec") || l.Size > word:
		return fmt.Errorf("the registers of %s are not known", l.Type)
	default:
		lo.addBytes(offset, l.Size)
	}
	return nil
}

func (lo *lowering) addBytes(offset, size uint64) {
	for end := offset + size; offset < end && len(lo.parts) <= maxParts; {
		next := min(end, offset&^(word-1)+word)
		if n := len(lo.parts); n > 0 && lo.parts[n-1].Bank == Integer && lo.parts[n-1].Offset/word == offset/word {
			lo.parts[n-1].Size = next - lo.parts[n-1].Offset
		} else {
			lo.parts = append(lo.parts, Part{Bank: Integer, Offset: offset, Size: next - offset})
		}
		offset = next
	}
}
