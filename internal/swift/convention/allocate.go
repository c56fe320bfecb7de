package convention

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/swift/layout"
)

// An allocator hands out the registers for arguments, and then the stack.
type allocator struct{ used [Stack + 1]int }

func (a *allocator) place(p Part) Part {
	var r Registers
	if p.Bank == Integer && a.used[Integer] == len(r.Integer) || p.Bank == Float && a.used[Float] == len(r.Float) {
		p.Bank = Stack
	}
	p.Index = a.used[p.Bank]
	a.used[p.Bank]++
	return p
}

// pass places an argument.
func (a *allocator) pass(v *Value) error {
	if !v.IsInOut {
		parts, isIndirect, err := explode(v.Layout, 0)
		if err != nil {
			return err
		}
		v.Parts, v.IsIndirect = parts, isIndirect
	}
	if v.IsIndirect = v.IsIndirect || v.IsInOut; v.IsIndirect {
		v.Parts = []Part{{Bank: Integer, Size: word}}
	}
	for i, p := range v.Parts {
		v.Parts[i] = a.place(p)
	}
	return nil
}

// explode is lower for an argument: each element of a tuple is one of its own.
func explode(l *layout.Layout, offset uint64) (parts []Part, isIndirect bool, err error) {
	if l.Kind != layout.Tuple || !l.IsKnown() {
		parts, isIndirect, err = lower(l)
		for i := range parts {
			parts[i].Offset += offset
		}
		return parts, isIndirect, err
	}
	for _, f := range l.Fields {
		more, isIndirect, err := explode(f.Layout, offset+f.Offset)
		if err != nil {
			return nil, false, err
		}
		if parts = append(parts, more...); isIndirect || len(parts) > maxLeaves {
			return nil, false, errSplitTuple
		}
	}
	return parts, false, nil
}

var errSplitTuple = errors.New("it is a tuple with an element that goes by address")

// returned places a result.
func returned(l *layout.Layout) (Value, error) {
	parts, isIndirect, err := lower(l)
	if l.Kind == layout.Tuple && l.IsAddressOnly() {
		err = errSplitTuple
	}
	if err != nil {
		return Value{}, fmt.Errorf("its result, of type %s, cannot be placed: %w", l.Type, err)
	}
	if isIndirect {
		parts = []Part{{Bank: IndirectResult, Size: word}}
	} else {
		var a allocator
		for i, p := range parts {
			if parts[i] = a.place(p); p.Bank == Integer {
				parts[i].Bank = Returned
			}
		}
	}
	return Value{Name: "result", Layout: l, Parts: parts, IsIndirect: isIndirect}, nil
}
