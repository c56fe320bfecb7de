// Package view reads Haskell values from another process without forcing them, and
// describes them in the terms of package value.
//
// A closure records its constructor, but not its type or the names of its fields. So
// fields go by number, in the order of memory: pointers first, and then unboxed words.
package view

import (
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/provenance"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

const word = memory.WordSize

// A Place is a value that has not been read.
type Place struct {
	// Address is that of a closure, or of the word for an unboxed field.
	Address memory.Address
	form    form
}

// A form says what is meant by a place's address.
type form uint8

const (
	boxed   form = iota
	unboxed      // a word within a closure
	entry        // the key and the value in a node of a Map
	cycle        // a cell that its own list leads back to
)

// A Viewer reads values for one report. It must not be used by two goroutines at once.
type Viewer struct {
	rt     *closure.Runtime
	names  *provenance.Names
	report value.Walk
	cells  int                      // of lists and lazy strings, that the report may still visit
	inUse  map[memory.Address]Slice // the first slice met of each byte array

	functions map[*process.Module]*functions
}

// cellsPerValue leaves room to count a list well past what any report can show of it.
const cellsPerValue = 4

// New returns a Viewer of rt, whose process must be stopped while it is used.
func New(rt *closure.Runtime, limits value.Limits) *Viewer {
	r := &Viewer{rt: rt, names: &provenance.Names{Process: rt.Process}, functions: map[*process.Module]*functions{}}
	r.Reset(limits)
	return r
}

// Reset starts another report, and keeps the names that were read for the last.
func (r *Viewer) Reset(limits value.Limits) {
	r.report, r.cells, r.inUse = value.NewWalk(limits), cellsPerValue*limits.Budget(), map[memory.Address]Slice{}
}

// Read returns the value at p, with its parts.
func (r *Viewer) Read(name string, p Place) *value.Value { return r.read(name, p, r.report.Start()) }

func (r *Viewer) read(name string, p Place, depth int) *value.Value {
	v := r.open(p)
	v.Name = name
	identity := v.Address
	if p.form != boxed {
		identity = 0
	}
	r.report.Expand(v.Value, identity, v.count, depth, func(i uint64) *value.Value {
		return r.read(v.nameOf(i), v.part(i), depth-1)
	})
	if v.Kind != value.Object && v.Kind != value.Thunk && v.Kind != value.Function {
		r.report.Forget(identity) // a program cannot tell whether such values are shared
	}
	if v.rest.Address != 0 && !v.Cycle {
		v.Children = append(v.Children, r.read(value.Rest, v.rest, max(depth-1, 0)))
	}
	return v.Value
}

// An opened value is one whose parts have not been read.
type opened struct {
	*value.Value
	count uint64
	part  func(i uint64) Place
	rest  Place // what a list or a string goes on with, unless it ends
}

func (v *opened) nameOf(i uint64) string {
	if v.Kind == value.List {
		return value.IndexName(i)
	}
	return strconv.FormatUint(i, 10)
}

func (v *opened) fail(err error) bool {
	if err != nil && v.Error == "" {
		v.Error = err.Error()
	}
	return err != nil
}

func (v *opened) setParts(parts ...Place) {
	v.count, v.part = uint64(len(parts)), func(i uint64) Place { return parts[i] }
}

// setFields gives v the pointers of c for parts, and then so many unboxed words.
func (v *opened) setFields(c closure.Closure, words uint64) {
	first, pointers := c.Fields()
	v.count, v.part = pointers+words, func(i uint64) Place {
		if i < pointers {
			return Place{Address: c.Field(i)}
		}
		return Place{c.Slot(first + i), unboxed}
	}
}

func (r *Viewer) open(p Place) *opened {
	v := &opened{Value: &value.Value{Address: p.Address, Children: []*value.Value{}}}
	if p.form == unboxed {
		if bits, err := memory.Uint64(r.rt.Process, p.Address); !v.fail(err) {
			v.Type, v.ShortType = "unboxed", "unboxed"
			v.Set(value.Scalar, showWord(bits))
		}
		return v
	}
	c, err := r.rt.Follow(p.Address)
	if v.fail(err) {
		return v
	}
	v.Address, v.Type = c.Address, strings.Clone(c.Info.String())
	switch v.ShortType = v.Type; {
	case p.form == cycle:
		v.Kind, v.Cycle = value.List, true
	case p.form == entry:
		v.Kind, v.Type, v.ShortType = value.Record, "(,)", "(,)"
		v.setParts(Place{Address: c.Field(0)}, Place{Address: c.Field(1)})
	case c.Type.IsConstructor():
		r.constructor(v, c)
	default:
		r.primitive(v, c)
	}
	return v
}

// primitive describes a closure that is no constructor.
func (r *Viewer) primitive(v *opened, c closure.Closure) {
	switch t := c.Type; {
	case t == infotable.ThunkSelector:
		v.ShortType = "selector thunk"
		v.Set(value.Thunk, "of field "+strconv.FormatUint(c.Selected(), 10))
		v.setFields(c, 0)
	case t == infotable.ThunkStatic:
		r.code(v, c, value.Thunk, 0)
	case t.IsThunk():
		r.code(v, c, value.Thunk, uint64(c.NonPointers()))
	case t.IsFunction():
		r.code(v, c, value.Function, uint64(c.NonPointers()))
	case t == infotable.PAP:
		v.Kind, v.ShortType = value.Function, "partial application"
		v.setApplication(c)
	case t == infotable.AP:
		v.Kind, v.ShortType = value.Thunk, "thunk"
		v.setApplication(c)
	case t == infotable.APStack:
		v.Kind, v.ShortType = value.Thunk, "interrupted thunk"
	case t == infotable.Blackhole || t == infotable.Whitehole:
		v.Kind, v.ShortType = value.Thunk, "thunk under evaluation"
	case t == infotable.ArrWords:
		r.byteArray(v, c, bareArray)
	case c.IsArray():
		v.Kind, v.ShortType = value.List, "Array#"
		v.setFields(c, 0)
		v.Note("length", v.count)
	case !r.variable(v, c, "#"):
		v.Set(value.Object, "<"+v.Type+" at "+c.Address.String()+">")
	}
}

// code describes a compiled function or thunk, with its free variables for parts.
func (r *Viewer) code(v *opened, c closure.Closure, kind value.Kind, words uint64) {
	v.ShortType = string(kind)
	v.Set(kind, r.names.Describe(c.Info.Info))
	if v.DeclaredType = r.names.Type(c.Info.Info); v.DeclaredType != "" {
		v.Literal = *v.Value.Value + " :: " + v.DeclaredType
	}
	if kind == value.Function {
		if f, err := c.Function(r.rt.Process); !v.fail(err) {
			v.Note("arity", f.Arity)
		}
	}
	v.setFields(c, words)
}

// setApplication gives v a function and its arguments for parts.
func (v *opened) setApplication(c closure.Closure) {
	first, _ := c.Fields()
	parts := make([]Place, c.Size()/word-first)
	for i := range parts {
		parts[i] = Place{c.Slot(first + uint64(i)), unboxed}
	}
	v.fail(c.EachPointer(func(i uint64) { parts[i-first] = Place{Address: c.Pointer(i)} }))
	v.setParts(parts...)
}

// mvarValue is the field of StgMVar that follows the two ends of its queue.
const mvarValue = 2

// variable describes c if it is a mutable variable. The suffix ends the name of its type.
func (r *Viewer) variable(v *opened, c closure.Closure, suffix string) bool {
	var name string
	var field uint64
	switch c.Type {
	case infotable.MutVarClean, infotable.MutVarDirty:
		if name = "IORef"; suffix != "" {
			name = "MutVar"
		}
	case infotable.MVarClean, infotable.MVarDirty:
		name, field = "MVar", mvarValue
	case infotable.TVar:
		name = "TVar"
	default:
		return false
	}
	v.ShortType = name + suffix
	v.Set(value.Object, v.ShortType)
	if held, err := r.rt.At(c.Field(field)); err == nil && held.Info.String() == "END_TSO_QUEUE" {
		v.Literal = v.ShortType + " <empty>"
		v.Note("empty", true)
	} else {
		v.setParts(Place{Address: c.Field(field)})
	}
	return true
}
