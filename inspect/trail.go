package inspect

import (
	"fmt"

	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/internal/swift/mirror"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/swift/layout"
)

// A Place is where a Swift value lies, and how it is laid out.
type Place struct {
	Layout  *layout.Layout
	Address memory.Address // 0 if no memory holds it, as for the reference to an object that was given by its address
}

// Trail returns the places that a Swift expression passes through in p, from its global
// or its address to its value.
func (q *Query) Trail(p *process.Process) ([]Place, error) {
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
	trail := []Place{{place.Layout, place.Address}}
	for i, step := range q.path {
		if place, err = m.Follow(name, place, q.path[i:i+1]); err != nil {
			return nil, err
		}
		trail, name = append(trail, Place{place.Layout, place.Address}), name+step.String()
	}
	return trail, nil
}
