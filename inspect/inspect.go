// Package inspect answers "what is in this value?" for a process or a core: it finds
// a global, an address or the instances of a type, follows a key path, and reads
// what is there.
//
// [Prepare] does the work that needs only the program's files, so that a process
// need be stopped for [Query.Run] alone. An [Inspector] answers many questions
// about one snapshot or core.
package inspect

import (
	"slices"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/demangle"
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
	r, run := &Report{Language: Swift, Problems: []string{}}, q.runSwift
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
