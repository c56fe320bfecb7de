package inspect

import (
	"cmp"
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/process/malloc"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/mirror"
	"github.com/bonnet/bonnet/swift/objects"
	"github.com/bonnet/bonnet/value"
)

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

func (q *Query) instances(p *process.Process, r *Report) (addresses []memory.Address, _ error) {
	heap, err := objects.Find(p, q.rt, malloc.Read(p))
	if err != nil {
		return nil, err
	}
	for addr := range heap.Instances(q.isWanted) {
		addresses = append(addresses, addr)
	}
	r.Problems = append(r.Problems, heap.Problems()...)
	return addresses, nil
}

// readInstances reads where the key path leads in each instance, passing over those
// in which it leads nowhere.
func (q *Query) readInstances(p *process.Process, m *mirror.Mirror, space *value.Space, r *Report) error {
	if metadata.Unbound(q.typ).Kind != demangle.Class {
		return fmt.Errorf("%s is not a class: only objects say what they are, so start from a class that holds one", q.typ)
	}
	addresses, err := q.instances(p, r)
	if err != nil {
		return err
	}
	var roots []root
	var firstFailure error
	tried := 0
	for ; tried < len(addresses) && len(roots) < value.Within(q.opts.Instances, value.MaxValues); tried++ {
		found, err := q.follow(m, root{addresses[tried].String(), m.Object(addresses[tried])})
		if firstFailure = cmp.Or(firstFailure, err); err == nil {
			roots = append(roots, found)
		}
	}
	switch {
	case len(roots) == 0:
		return cmp.Or(firstFailure, value.Missing("no instance of %s is in memory", q.typ))
	case q.opts.Raw:
		return q.dump(m, space, r, roots...)
	}
	name := q.typ.String()
	r.Value = &value.Value{Name: "instances", Type: name, ShortType: name, Kind: value.List, Omitted: uint64(len(addresses) - tried)}
	if r.Note("count", len(addresses)); tried > len(roots) {
		r.Note("without_that_path", tried-len(roots))
	}
	for _, root := range roots {
		r.Children = append(r.Children, m.Read(root.name, root.place))
	}
	return nil
}
