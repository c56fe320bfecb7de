// Package inspect answers "what is in this value?" for a process or a core: it finds
// a global, an address or the instances of a type, follows a key path, and reads
// what is there.
//
// [Prepare] does the work that needs only the program's files, so that a process
// need be stopped for [Query.Run] alone. An [Inspector] answers many questions
// about one snapshot or core.
package inspect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/mirror"
	"github.com/bonnet/bonnet/value"
)

// Options say what to read.
type Options struct {
	// Expression is a global's name or a hexadecimal address, and then a key path.
	// With Type it is a key path alone, and may be empty.
	Expression string

	As        string // the type of the value at the address
	Type      string // read each instance of this class, and of its subclasses; or of this constructor
	Instances int    // how many of them; 0 for all

	Raw    bool // words in place of values
	Limits value.Limits
}

// The languages of a [Report].
const (
	Swift   = "Swift"
	Haskell = "Haskell"
)

// A Report is what was read. It borrows nothing from the process.
type Report struct {
	// Value is nil in a raw report. For instances it is a list of them.
	*value.Value

	// Dump is nil in any other.
	*value.Dump `json:"raw,omitempty"`

	// Declaration is an object's class, without generic arguments, or a closure's constructor,
	// if the executable declares it.
	Declaration string `json:"declaration,omitempty"`

	Language string   `json:"language"`
	Problems []string `json:"problems"`
}

// IsDamaged reports whether any memory that the report needed could not be read.
func (r *Report) IsDamaged() bool {
	return r.Value.IsDamaged() || r.Dump != nil && slices.ContainsFunc(r.Blocks, func(b *value.Block) bool { return b.Error != "" })
}

// A Query is an expression that has been looked up. It is valid until the process
// that it was prepared with is closed.
type Query struct {
	opts Options
	rt   *live.Runtime // nil for Haskell

	name    string // of where the path starts
	global  *live.Global
	address memory.Address
	typ     *demangle.Node // that As or Type names
	path    []value.Step
}

// Prepare looks up the names in opts, and reads none of p's memory. A name that fits
// nothing gives a [value.MissingError].
func Prepare(p *process.Process, opts Options) (*Query, error) {
	in, err := Open(p)
	if err != nil {
		return nil, err
	}
	return in.prepare(opts)
}

// Run reads the value in p: the process that q was prepared with, or a later moment
// of it. For instances, p must hold the whole heap.
func (q *Query) Run(p *process.Process) (*Report, error) {
	if q.rt != nil {
		if err := q.rt.Rebind(p); err != nil {
			return nil, err
		}
	}
	return q.answer(newInspector(p, q.rt))
}

func (q *Query) answer(in *Inspector) (*Report, error) {
	r, run := &Report{Language: Swift, Problems: []string{}}, q.run
	if q.rt == nil {
		r.Language, run = Haskell, q.runHaskell
	}
	if err := memory.Guard(func() error { return run(in, r) }); err != nil {
		return nil, err
	}
	for _, problem := range in.process.Problems() {
		r.Problems = append(r.Problems, problem.Error())
	}
	return r, nil
}

func (q *Query) run(in *Inspector, r *Report) error {
	p, m := in.process, mirror.New(q.rt, q.opts.Limits)
	space := &value.Space{Memory: p, Language: m, Allocation: func(addr memory.Address) (memory.Address, uint64, bool) {
		if mapping := p.MappingAt(addr); mapping == nil || mapping.IsFile() || p.ModuleAt(addr) != nil {
			return 0, 0, false
		}
		block, ok := in.blocks().BlockAt(addr)
		return block.Start, block.Size, ok
	}}
	reader := reader[mirror.Place]{q, m, space, r}
	if q.opts.Type != "" {
		return q.readInstances(in, m, reader)
	}
	if q.opts.Raw && q.global == nil && q.typ == nil && len(q.path) == 0 {
		return reader.words(q.address)
	}
	start, err := q.start(m)
	if errors.Is(err, errLazy) && !q.opts.Raw && len(q.path) == 0 {
		r.Value = m.Unread(q.name, start.Layout, err.Error())
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", q.name, err)
	}
	if err = reader.one(q.name, start); err == nil && r.Value != nil && r.Kind == value.Object {
		r.Declaration = q.ownClass(r.Address)
	}
	return err
}

// ownClass returns the class of the object at addr, if the executable declares it.
func (q *Query) ownClass(addr memory.Address) string {
	t, err := q.rt.ObjectType(addr)
	if err != nil || t.Declaration == nil || !slices.Contains(q.rt.Modules[0].Swift().Types, t.Declaration) {
		return ""
	}
	return t.Declaration.String()
}

// Trail returns the places that a Swift expression passes through in p, from its global
// or its address to its value.
func (q *Query) Trail(p *process.Process) ([]mirror.Place, error) {
	if q.rt == nil {
		return nil, live.ErrNoSwift
	} else if err := q.rt.Rebind(p); err != nil {
		return nil, err
	}
	m, name := mirror.New(q.rt, q.opts.Limits), q.name
	place, err := q.start(m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	trail := []mirror.Place{place}
	for i, step := range q.path {
		if place, err = m.Follow(name, place, q.path[i:i+1]); err != nil {
			return nil, err
		}
		trail, name = append(trail, place), name+step.String()
	}
	return trail, nil
}

var errLazy = value.Missing("it is initialised on first use, which has not happened yet")

// start returns the place that the key path starts from.
func (q *Query) start(m *mirror.Mirror) (p mirror.Place, err error) {
	switch {
	case q.global != nil:
		p.Layout = q.rt.LayoutOf(q.global)
		if p.Address, err = q.rt.AddressOf(q.global); err == nil && p.Address == 0 {
			err = errLazy
		}
		return p, err
	case q.typ != nil && !q.isObjectOfType():
		return mirror.Place{Layout: q.rt.Engine.Of(q.typ), Address: q.address}, nil
	}
	if _, err := q.rt.Memory.View(q.address); err != nil {
		return p, err
	}
	if _, err := q.rt.ObjectType(q.address); err != nil {
		return p, fmt.Errorf("%w; give its type with --as, or see its words with --raw", err)
	}
	return m.Object(q.address), nil
}

// isObjectOfType reports whether the address is that of an instance of the class
// asked for, and not of a reference to one.
func (q *Query) isObjectOfType() bool {
	t, err := q.rt.ObjectType(q.address)
	return err == nil && q.isWanted(t)
}
