package heap

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Instances lists some of the objects of one type: the largest first, and then by address.
type Instances struct {
	Origin
	Type    string     `json:"type"`
	Total   Amount     `json:"total"`
	Objects []Instance `json:"objects"`
	Rest    Rest       `json:"rest"` // those before and after
}

// An Instance is one object.
type Instance struct {
	Address memory.Address `json:"address"`
	Bytes   int64          `json:"bytes"`
	Preview string         `json:"preview"` // its value on one line; empty if the heap has no [Heap.Inspector]
}

// Inspector returns what reads the values of the heap's objects.
func (h *Heap) Inspector() (*inspect.Inspector, error) {
	if h.inspector == nil || h.released {
		return nil, errors.New("the memory of the heap's process is not at hand")
	}
	return h.inspector()
}

// Instances returns limit objects of a type from offset on, or all if limit is 0. The name is as for [Heap.Why].
// Once a type has been listed by its whole name, a call costs only as much as the objects that it returns.
func (h *Heap) Instances(name string, offset, limit int) (*Instances, error) {
	all, err := h.rosterOf(name)
	if err != nil {
		return nil, err
	}
	shown := all.objects[min(max(offset, 0), len(all.objects)):]
	if limit > 0 {
		shown = shown[:min(limit, len(shown))]
	}
	r := &Instances{Type: all.name, Total: all.total, Objects: make([]Instance, len(shown))}
	r.Rest = Rest{all.total.Count - len(shown), Amount{all.total.Count - len(shown), all.total.Bytes}}
	inspector, _ := h.Inspector() // without one, the objects are still worth listing
	for i, o := range shown {
		instance := Instance{Address: memory.Address(h.objects.Address(o)), Bytes: h.one(o).Bytes}
		if inspector != nil {
			instance.Preview = inspector.Preview(instance.Address)
		}
		r.Objects[i], r.Rest.Bytes = instance, r.Rest.Bytes-instance.Bytes
	}
	r.Origin = h.stampReading()
	return r, nil
}

// A roster is all the objects whose type has one name, in whichever package.
type roster struct {
	name    string
	objects []graph.Object
	total   Amount
}

func (h *Heap) rosterOf(name string) (*roster, error) {
	if !slices.ContainsFunc(h.objects.Types, func(t graph.Type) bool { return t.Name == name }) {
		var err error
		if name, err = h.fullName(name); err != nil {
			return nil, err
		}
	}
	once, _ := h.rosters.LoadOrStore(name, sync.OnceValue(func() *roster { return h.enrol(name) }))
	return once.(func() *roster)(), nil
}

func (h *Heap) enrol(name string) *roster {
	r, isWanted := &roster{name: name}, h.typesNamed(name)
	for o := range graph.Object(h.objects.Len()) {
		if isWanted[h.objects.TypeID(o)] {
			r.objects = append(r.objects, o)
			r.total.add(h.one(o))
		}
	}
	slices.SortFunc(r.objects, func(a, b graph.Object) int {
		return cmp.Or(cmp.Compare(h.objects.Size(b), h.objects.Size(a)), cmp.Compare(a, b))
	})
	return r
}
