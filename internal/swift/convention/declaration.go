package convention

import (
	"errors"
	"slices"
	"strconv"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A declaration is what a name says of a function, before any register is chosen.
type declaration struct {
	params []parameter
	result *demangle.Node
	throws bool

	context   *demangle.Node // what it is declared in
	conformer *demangle.Node // of a protocol witness
	receiver  receiver
	hidden    string
}

type parameter struct {
	name             string
	typ              *demangle.Node
	isInOut, isOwned bool
}

// A receiver says what self is, in a member of a type.
type receiver uint8

const (
	instance receiver = iota
	consumed
	theType
)

var (
	errGeneric     = errors.New("it is generic")
	errAsync       = errors.New("it is async")
	errNoSignature = errors.New("its name does not give its signature")
)

// declare reads a symbol's tree.
func declare(global *demangle.Node) (*declaration, error) {
	for _, n := range global.Children {
		switch n.Kind {
		case demangle.GenericSpecialization, demangle.GenericSpecializationNotReAbstracted, demangle.GenericSpecializationPrespecialized,
			demangle.GenericSpecializationInResilienceDomain, demangle.GenericPartialSpecialization,
			demangle.GenericPartialSpecializationNotReAbstracted, demangle.FunctionSignatureSpecialization, demangle.InlinedGenericFunction:
			return nil, errors.New("the optimiser has specialised its signature")
		case demangle.MergedFunction:
			return nil, errors.New("it is the shared body of merged functions, with arguments of its own")
		case demangle.AsyncAwaitResumePartialFunction, demangle.AsyncSuspendResumePartialFunction:
			return nil, errAsync
		case demangle.Suffix:
			return nil, errors.New("it is a part that the compiler split from a function")
		}
	}
	if len(global.Children) != 1 {
		return nil, errNoSignature
	}
	d := &declaration{}
	return d, d.entity(global.Child(0))
}

func (d *declaration) entity(n *demangle.Node) error {
	if n == nil {
		return errNoSignature
	}
	switch n.Kind {
	case demangle.Static:
		err := d.entity(n.Child(0))
		d.receiver = theType
		return err
	case demangle.DispatchThunk:
		return d.entity(n.Child(0))
	case demangle.ProtocolWitness:
		d.conformer = metadata.Unwrap(n.Child(0).Child(0))
		d.hidden = "it is a protocol witness, which also takes its type and its table"
		return d.entity(n.Child(1))
	case demangle.ExplicitClosure, demangle.ImplicitClosure, demangle.PartialApplyForwarder:
		return errors.New("it is a closure, whose name does not say which of its arguments go by address")
	case demangle.Function, demangle.Allocator, demangle.Constructor:
		d.context = n.Child(0)
		if n.Kind == demangle.Allocator {
			d.receiver = theType
		} else if n.Kind == demangle.Constructor {
			d.receiver = consumed
		}
		return d.function(n.Find(demangle.Type), n.Find(demangle.LabelList), n.Kind != demangle.Function)
	case demangle.Getter, demangle.Setter:
		return d.accessor(n.Child(0), n.Kind == demangle.Setter)
	case demangle.ModifyAccessor, demangle.ReadAccessor, demangle.Modify2Accessor, demangle.Read2Accessor:
		return errors.New("it is a coroutine")
	}
	return errNoSignature
}

func (d *declaration) accessor(storage *demangle.Node, isSetter bool) error {
	d.context, d.result = storage.Child(0), storage.Find(demangle.Type)
	if d.result == nil {
		return errNoSignature
	}
	if storage.Kind == demangle.Subscript {
		if err := d.function(d.result, storage.Find(demangle.LabelList), isSetter); err != nil {
			return err
		}
	}
	if isSetter {
		d.params = slices.Insert(d.params, 0, parameter{name: "newValue", typ: d.result, isOwned: true})
		d.result = &demangle.Node{Kind: demangle.Tuple}
	}
	return nil
}

// function reads a function type. Initialisers and setters own their arguments.
func (d *declaration) function(t, labels *demangle.Node, owns bool) error {
	switch t = metadata.Unwrap(t); {
	case t == nil:
		return errNoSignature
	case t.Kind == demangle.DependentGenericType:
		return errGeneric
	case t.Find(demangle.AsyncAnnotation) != nil:
		return errAsync
	case t.Find(demangle.TypedThrowsAnnotation) != nil:
		return errors.New("it throws a typed error")
	}
	arguments := metadata.Unwrap(t.Find(demangle.ArgumentTuple).Child(0))
	d.result, d.throws = t.Find(demangle.ReturnType).Child(0), t.Find(demangle.ThrowsAnnotation) != nil
	if arguments == nil || d.result == nil {
		return errNoSignature
	}
	elements := arguments.Children
	if arguments.Kind != demangle.Tuple {
		elements = []*demangle.Node{{Children: []*demangle.Node{wrap(demangle.Type, arguments)}}}
	}
	for i, element := range elements {
		p := parameterOf(element.Find(demangle.Type), owns)
		if p.typ == nil {
			return errNoSignature
		}
		if p.name = strconv.Itoa(i); labels.Child(i) != nil && labels.Child(i).Kind == demangle.Identifier {
			p.name = labels.Child(i).Text
		}
		if element.Find(demangle.VariadicMarker) != nil {
			array := wrap(demangle.Type, standard(demangle.Structure, "Array"))
			p.typ = wrap(demangle.BoundGenericStructure, array, wrap(demangle.TypeList, wrap(demangle.Type, p.typ)))
		}
		d.params = append(d.params, p)
	}
	return nil
}

// parameterOf takes the modifiers off a parameter's type.
func parameterOf(t *demangle.Node, isOwned bool) parameter {
	p := parameter{isOwned: isOwned}
	for p.typ = metadata.Unwrap(t); p.typ != nil; p.typ = metadata.Unwrap(p.typ.Child(0)) {
		switch p.typ.Kind {
		case demangle.InOut:
			p.isInOut, p.isOwned = true, false
		case demangle.Owned, demangle.Sending:
			p.isOwned = true
		case demangle.Shared:
			p.isOwned = false
		case demangle.Isolated, demangle.CompileTimeLiteral, demangle.NoDerivative:
		default:
			return p
		}
	}
	return p
}

func wrap(kind demangle.Kind, children ...*demangle.Node) *demangle.Node {
	return &demangle.Node{Kind: kind, Children: children}
}

// standard names a declaration of the standard library.
func standard(kind demangle.Kind, name string) *demangle.Node {
	return wrap(kind, &demangle.Node{Kind: demangle.Module, Text: "Swift"}, &demangle.Node{Kind: demangle.Identifier, Text: name})
}
