package demangle

import (
	"strconv"
	"strings"
)

const (
	builtinPrefix   = "Builtin."
	maxBuiltinWidth = 4096 // bits in a number, or elements in a vector
)

var builtinNames = spelling{
	'A': "Builtin.ImplicitActor",
	'B': "Builtin.UnsafeValueBuffer",
	'D': "Builtin.DefaultActorStorage",
	'I': "Builtin.IntLiteral",
	'O': "Builtin.UnknownObject",
	'P': "Builtin.PackIndex",
	'b': "Builtin.BridgeObject",
	'c': "Builtin.RawUnsafeContinuation",
	'd': "Builtin.NonDefaultDistributedActorStorage",
	'e': "Builtin.Executor",
	'j': "Builtin.Job",
	'o': "Builtin.NativeObject",
	'p': "Builtin.RawPointer",
	't': "Builtin.SILToken",
	'w': "Builtin.Word",
}

func (p *parser) builtinType(kind Kind) *Node {
	if n := p.spell(kind, &builtinNames); n != nil {
		return n
	}
	switch p.next() {
	case 'T':
		return p.leaf(BuiltinTupleType)
	case 'V':
		return p.build(BuiltinFixedArray, of{aType, aType})
	case 'W':
		return p.build(BuiltinBorrow, of{aType})
	case 'f':
		return p.sizedBuiltin("FPIEEE", "")
	case 'i':
		return p.sizedBuiltin("Int", "")
	case 'v':
		if element := p.pop(Type).Child(0); element.is(BuiltinTypeName) {
			return p.sizedBuiltin("Vec", strings.TrimPrefix(element.Text, builtinPrefix))
		}
	}
	return nil
}

// sizedBuiltin reads a width, and spells a name such as Builtin.Int8 or Builtin.Vec4xInt8.
func (p *parser) sizedBuiltin(stem, element string) *Node {
	width := p.ordinal() - 1
	if width <= 0 || width > maxBuiltinWidth || !p.spend(len(element)) {
		return nil
	}
	p.spelled = append(append(p.spelled[:0], builtinPrefix...), stem...)
	p.spelled = strconv.AppendInt(p.spelled, int64(width), 10)
	if element != "" {
		p.spelled = append(append(p.spelled, 'x'), element...)
	}
	return p.text(BuiltinTypeName, p.intern(p.spelled))
}
