package metadata

import (
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// array returns the elements of an argument. Their count is in the low bits of flags.
func (c call) array(argument int, flags value) []value {
	const maxElements = 64
	if n := uint16(flags.offset); flags.kind == numberValue && n <= maxElements {
		elements := make([]value, n)
		for i := range elements {
			elements[i] = c.element(argument, i)
		}
		return elements
	}
	return []value{{kind: unknownValue}}
}

// tuple takes the labels as one string, with a space after each.
func (c call) tuple(labels value, elements ...value) *demangle.Node {
	cur := c.at(0)
	names := strings.Split(cur.textAt(memory.Address(labels.offset)), " ")
	if labels.kind != numberValue || cur.err != nil {
		return nil
	}
	tuple := node(demangle.Tuple)
	for i, v := range elements {
		element := around(demangle.TupleElement, c.typeOf(v))
		if element == nil {
			return nil
		}
		if i < len(names) && names[i] != "" {
			element.Children = []*demangle.Node{{Kind: demangle.TupleElementName, Text: names[i]}, element.Child(0)}
		}
		tuple.Children = append(tuple.Children, element)
	}
	return tuple
}

// TargetFunctionTypeFlags, beyond the count of parameters.
const (
	functionThrows        = 0x0100_0000
	functionHasParamFlags = 0x0200_0000
	functionEscapes       = 0x0400_0000
	functionIsAsync       = 0x2000_0000
	functionIsSendable    = 0x4000_0000
	functionFlagsFollowed = 0xffff | functionThrows | functionHasParamFlags | functionEscapes | functionIsAsync | functionIsSendable
)

// paramOwnership is indexed by TargetParameterTypeFlags.
var paramOwnership = [...]demangle.Kind{1: demangle.InOut, 2: demangle.Shared, 3: demangle.Owned}

func (c call) functionType(result value, params []value, paramFlags value) *demangle.Node {
	flags, parameters := uint32(c.argument(0).offset), c.tuple(number(0), params...)
	returned := around(demangle.ReturnType, c.typeOf(result))
	if c.argument(0).kind != numberValue || flags&^functionFlagsFollowed != 0 || parameters == nil || returned == nil {
		return nil
	}
	if flags&functionHasParamFlags != 0 {
		cur := c.at(memory.Address(paramFlags.offset))
		for _, element := range parameters.Children {
			ownership := cur.uint32()
			if paramFlags.kind != numberValue || cur.err != nil || int(ownership) >= len(paramOwnership) {
				return nil
			}
			if ownership != 0 {
				element.Children[0] = typeNode(node(paramOwnership[ownership], element.Child(0)))
			}
		}
	}
	function := node(demangle.FunctionType)
	if flags&functionEscapes == 0 {
		function.Kind = demangle.NoEscapeFunctionType
	}
	for _, effect := range []struct {
		flag uint32
		kind demangle.Kind
	}{
		{functionThrows, demangle.ThrowsAnnotation},
		{functionIsSendable, demangle.ConcurrentFunctionType},
		{functionIsAsync, demangle.AsyncAnnotation},
	} {
		if flags&effect.flag != 0 {
			function.Children = append(function.Children, node(effect.kind))
		}
	}
	function.Children = append(function.Children, node(demangle.ArgumentTuple, typeNode(parameters)), returned)
	return function
}
