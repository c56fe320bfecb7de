package inspect

import (
	"fmt"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/live"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/mirror"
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

func (q *Query) instances(in *Inspector, r *Report) (addresses []memory.Address, _ error) {
	heap, err := in.swiftObjects()
	if err != nil {
		return nil, err
	}
	for addr := range heap.Instances(q.isWanted) {
		addresses = append(addresses, addr)
	}
	r.Problems = append(r.Problems, heap.Problems()...)
	return addresses, nil
}

func (q *Query) readInstances(in *Inspector, m *mirror.Mirror, reader reader[mirror.Place]) error {
	if metadata.Unbound(q.typ).Kind != demangle.Class {
		return fmt.Errorf("%s is not a class: only objects say what they are, so start from a class that holds one", q.typ)
	}
	addresses, err := q.instances(in, reader.report)
	if err != nil {
		return err
	}
	return reader.instances(q.typ.String(), addresses, m.Object)
}
