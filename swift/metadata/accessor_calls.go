package metadata

import (
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A call is one that an accessor makes.
type call struct {
	*run
	m *machine
}

func (c call) argument(i int) value { return c.m.regs[c.arguments[i]] }

func (c call) typeArgument(i int) *demangle.Node { return c.typeOf(c.argument(i)) }

// element returns the i'th word of the array that is argument number array.
func (c call) element(array, i int) value {
	return c.load(c.m, c.argument(array).plus(int64(i)*memory.WordSize))
}

// call returns the result of a call or a jump.
func (r *run) call(in *code.Instruction, m *machine, depth int) value {
	c := call{r, m}
	callee, ok := r.linkage.Target(in)
	if !ok { // a merged helper is passed the function to call
		switch target := m.regs[in.Src]; {
		case in.HasMem || target.kind != numberValue && target.kind != importedValue:
			return value{kind: unknownValue}
		case target.kind == numberValue:
			callee = r.linkage.Callee(memory.Address(target.offset))
		default:
			callee.Symbol = target.symbol
		}
	}
	var t *demangle.Node
	if callee.IsImport() {
		t = c.importedCall(callee.Symbol)
	} else if context := r.accessors()[callee.Address]; context != 0 {
		t = c.nominalAccessor(context)
	} else if t = c.cachedName(); t == nil {
		return r.function(callee.Address, *m, depth+1)
	}
	if t == nil {
		return value{kind: unknownValue}
	}
	return value{kind: typeValue, typ: typeNode(Unwrap(t))}
}

// typeOf returns the type whose metadata v points at, or nil.
func (r *run) typeOf(v value) *demangle.Node {
	switch v.kind {
	case typeValue:
		return v.typ
	case importedValue:
		if name, ok := strings.CutPrefix(v.symbol, objcClassPrefix); ok {
			return r.objcType(demangle.Class, name)
		}
		if record, err := r.imported(v.symbol); err == nil && record.Kind == demangle.TypeMetadata {
			return record.Child(0)
		}
	case numberValue:
		cur := r.at(memory.Address(v.offset))
		if kind := cur.uint32(); kind == structMetadata || kind == enumMetadata {
			descriptor := cur.follow(memory.Address(v.offset)+memory.WordSize, true)
			if c, err := r.namedContext(descriptor.Address); err == nil && len(c.Params) == 0 {
				return typeNode(c.Tree)
			}
		}
	}
	return nil
}

// findAccessors maps each type's metadata accessor to its descriptor.
func (c *Catalog) findAccessors() map[memory.Address]memory.Address {
	const accessorOffset = 3 * 4 // after the flags, the parent and the name
	accessors := map[memory.Address]memory.Address{}
	for _, s := range []section{typesSection, noncopyableTypesSection} {
		c.eachRecord(s, "type", func(descriptor memory.Address) error {
			cur := c.at(descriptor + accessorOffset)
			accessors[cur.relative()] = descriptor
			return nil
		})
	}
	return accessors
}

func (c call) nominalAccessor(descriptor memory.Address) *demangle.Node {
	context, err := c.namedContext(descriptor)
	if err != nil || !context.Kind.IsNominal() {
		return nil
	}
	n, passing := AccessorArguments(context.Tree, context)
	return c.applied(context.Tree, context, n, passing)
}

// importedAccessor has no descriptor to say how many arguments there are. That
// is plain only if the caller has set up none or one, or the type is well known.
func (c call) importedAccessor(t *demangle.Node) *demangle.Node {
	t = Unwrap(t)
	n, passing := AccessorArguments(t, nil)
	switch {
	case c.argument(1).kind == unsetValue:
		return t
	case n == 0 && (c.argument(2).kind != unsetValue || !IsDeclaration(t) || t.Child(0).Kind != demangle.Module):
		return nil
	}
	return c.applied(t, nil, max(n, 1), passing)
}

// applied gives t the n arguments of this call of its accessor, if all are known.
func (c call) applied(t *demangle.Node, context *Context, n int, passing Passing) *demangle.Node {
	args := make([]*demangle.Node, n)
	for i := range args {
		switch passing {
		case InRegisters:
			args[i] = c.typeArgument(1 + i)
		case InArray:
			args[i] = c.typeOf(c.element(1, i))
		}
		if args[i] == nil {
			return nil
		}
	}
	return Apply(t, context, args...)
}

// cachedName recognises a call of __swift_instantiateConcreteTypeFromMangledName,
// which a stripped file does not name, by its arguments.
func (c call) cachedName() *demangle.Node {
	for i := 0; i < 2 && c.argument(i).kind == numberValue; i++ {
		if t := c.cachedType(memory.Address(c.argument(i).offset)); t != nil {
			return t
		}
	}
	return nil
}

// importedCall returns the type that a call of the runtime, or of another image, makes.
func (c call) importedCall(symbol string) *demangle.Node {
	switch symbol {
	case "swift_checkMetadataState":
		return c.typeArgument(1)
	case "objc_opt_self", "swift_getInitializedObjCClass", "swift_getObjCClassMetadata":
		return c.typeArgument(0)
	case "swift_getMetatypeMetadata":
		return around(demangle.Metatype, c.typeArgument(0))
	case "swift_getExistentialMetatypeMetadata":
		return around(demangle.ExistentialMetatype, c.typeArgument(0))
	case "swift_getAssociatedTypeWitness":
		descriptor, err := c.imported(c.argument(4).symbol)
		if err != nil || descriptor.Kind != demangle.AssociatedTypeDescriptor {
			return nil
		}
		return around(demangle.DependentMemberType, c.typeArgument(2), Unwrap(descriptor.Child(0)))
	case "swift_getTupleTypeMetadata2":
		return c.tuple(c.argument(3), c.argument(1), c.argument(2))
	case "swift_getTupleTypeMetadata3":
		return c.tuple(c.argument(4), c.argument(1), c.argument(2), c.argument(3))
	case "swift_getTupleTypeMetadata":
		return c.tuple(c.argument(3), c.array(2, c.argument(1))...)
	case "swift_getFunctionTypeMetadata0":
		return c.functionType(c.argument(1), nil, number(0))
	case "swift_getFunctionTypeMetadata1":
		return c.functionType(c.argument(2), []value{c.argument(1)}, number(0))
	case "swift_getFunctionTypeMetadata2":
		return c.functionType(c.argument(3), []value{c.argument(1), c.argument(2)}, number(0))
	case "swift_getFunctionTypeMetadata3":
		return c.functionType(c.argument(4), []value{c.argument(1), c.argument(2), c.argument(3)}, number(0))
	case "swift_getFunctionTypeMetadata":
		return c.functionType(c.argument(3), c.array(1, c.argument(0)), c.argument(2))
	}
	if record, err := c.imported(symbol); err == nil && record.Kind == demangle.TypeMetadataAccessFunction {
		return c.importedAccessor(record.Child(0))
	}
	return nil
}

// around returns a node of parts, or nil if the first of them is.
func around(kind demangle.Kind, parts ...*demangle.Node) *demangle.Node {
	if parts[0] == nil {
		return nil
	}
	return node(kind, parts...)
}
