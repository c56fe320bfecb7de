package layout

import (
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// maxAlignment is the most that Swift aligns anything to.
const maxAlignment = 16

// defaultActorWords is the size of the queue and state that an actor holds.
const defaultActorWords = 12

func builtinType(name string) *demangle.Node {
	return &demangle.Node{Kind: demangle.BuiltinTypeName, Text: "Builtin." + name}
}

func (e *Engine) builtin(t *demangle.Node) *Layout {
	switch name := strings.TrimPrefix(t.Text, "Builtin."); name {
	case "NativeObject":
		return e.reference(t, native)
	case "UnknownObject":
		return e.reference(t, anyObject)
	case "BridgeObject":
		l := e.reference(t, native)
		l.Ownership, l.spare.mask = Bridged, nil // its spare bits are its tags
		return l
	case "RawPointer":
		l := plain(t, Builtin, word, word)
		l.setInhabitants(inhabitants{count: 1, code: ascending{bytes: word}})
		return l
	case "Word":
		return plain(t, Builtin, word, word)
	case "Job", "RawUnsafeContinuation", "Executor", "IntLiteral":
		l := plain(t, Builtin, word, word)
		if name == "Executor" || name == "IntLiteral" {
			l.Size += word
		}
		l.setInhabitants(e.target.pointerInhabitants(e.target.reservedLowBits))
		l.spare.uncertain = true
		return l
	case "UnsafeValueBuffer":
		return plain(t, Builtin, inlineWords*word, word)
	case "DefaultActorStorage", "NonDefaultDistributedActorStorage":
		return plain(t, Builtin, defaultActorWords*word, maxAlignment)
	default:
		return number(t, name)
	}
}

// number lays out an integer, a float or a vector: "Int1", "FPIEEE64", "Vec4xInt32".
func number(t *demangle.Node, name string) *Layout {
	const maxCount = 1 << 16
	lanes := 1
	if vector, ok := strings.CutPrefix(name, "Vec"); ok {
		count, element, _ := strings.Cut(vector, "x")
		lanes, _ = strconv.Atoi(count) // 0, which is refused below, if it is no number
		name = element
	}
	digits, isInteger := strings.CutPrefix(name, "Int")
	width, _ := strconv.Atoi(strings.TrimPrefix(digits, "FPIEEE"))
	if lanes < 1 || lanes > maxCount || width < 1 || width > maxCount {
		return unknown(t, "no rule lays out "+t.Text)
	}
	size := bytesFor(lanes * width)
	l := plain(t, Builtin, size, min(size, maxAlignment))
	if isInteger && lanes == 1 && size <= word {
		l.countFrom(1<<width, width)
	}
	return l
}

// countFrom makes l an integer that holds values below count, in its lowest bits.
func (l *Layout) countFrom(count uint64, bits int) {
	if count == 0 || l.Size == 0 { // all 64 bits, or none
		return
	}
	l.spare.mask = highMask(l.Size, bits)
	l.setInhabitants(inhabitants{
		count: uint32(min(1<<(8*l.Size)-count, maxInhabitants)),
		code:  ascending{bytes: l.Size, base: count},
	})
}

// fixedArray lays out the storage of an InlineArray.
func (e *Engine) fixedArray(t *demangle.Node) *Layout {
	count, element := metadata.Unwrap(t.Child(0)), e.of(t.Child(1))
	switch {
	case count == nil || count.Kind != demangle.Integer && count.Kind != demangle.NegativeInteger:
		return unknown(t, "it depends on the count of "+t.String())
	case count.Kind == demangle.NegativeInteger || count.Index == 0:
		return plain(t, Array, 0, 1)
	case !element.IsKnown():
		return unknown(t, element.Unknown)
	case count.Index > MaxSize/element.Stride():
		return unknown(t, "it is too large")
	}
	l := plain(t, Array, count.Index*element.Stride(), 1)
	l.absorb(element)
	l.Count, l.Retains = count.Index, max(int(count.Index)*element.Retains, -1)
	l.Fields = []Field{{Name: "element", HasOffset: true, Layout: element}}
	l.setInhabitants(element.inhabitants)
	l.spare.uncertain = true
	return l
}
