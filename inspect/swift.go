package inspect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/internal/swift/mirror"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/value"
)

func (q *Query) runSwift(in *Inspector, r *Report) error {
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

// isWanted reports whether t is the class that was asked for, or inherits from it.
// A generic class with no arguments stands for all that it can have.
func (q *Query) isWanted(t *live.Type) bool {
	c := q.rt.Engine.Declaration(q.typ)
	for depth := 0; c != nil && t != nil && depth < layout.MaxDepth; t, depth = t.Superclass(), depth+1 {
		if name := q.typ.String(); t.Declaration == c && (name == t.Name() || name == q.rt.Engine.Generic(c).String()) {
			return true
		}
	}
	return false
}

func (q *Query) readInstances(in *Inspector, m *mirror.Mirror, reader reader[mirror.Place]) error {
	if metadata.Unbound(q.typ).Kind != demangle.Class {
		return fmt.Errorf("%s is not a class: only objects say what they are, so start from a class that holds one", q.typ)
	}
	heap, err := in.swiftObjects()
	if err != nil {
		return err
	}
	var addresses []memory.Address
	for addr := range heap.Instances(q.isWanted) {
		addresses = append(addresses, addr)
	}
	reader.report.Problems = append(reader.report.Problems, heap.Problems()...)
	return reader.instances(q.typ.String(), addresses, m.Object)
}
