package inspect

import (
	"cmp"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// A language reads values, given its own idea of the place that holds one.
type language[Place any] interface {
	Follow(name string, from Place, path []value.Step) (Place, error)
	Read(name string, p Place) *value.Value
	Shape(name string, p Place) (value.Shape, error)
}

// A reader fills in the report of a query, once a language has found where it starts.
type reader[Place any] struct {
	*Query
	language language[Place]
	space    *value.Space
	report   *Report
}

// A root is a value that was asked for.
type root[Place any] struct {
	name  string
	place Place
}

// words reports on any mapped memory.
func (r reader[Place]) words(addr memory.Address) error {
	if _, err := r.space.Memory.View(addr); err != nil {
		return err
	}
	r.report.Dump = r.space.Dump([]value.Shape{r.space.ShapeAt(addr, r.opts.Limits)}, r.opts.Limits)
	return nil
}

// one reports on where the key path leads from start.
func (r reader[Place]) one(name string, start Place) error {
	found, err := r.follow(name, start)
	if err != nil {
		return err
	}
	if r.opts.Raw {
		return r.dump(found)
	}
	r.report.Value = r.language.Read(found.name, found.place)
	return nil
}

// instances reports on where the key path leads in each instance, passing over those
// in which it leads nowhere.
func (r reader[Place]) instances(typ string, addresses []memory.Address, at func(memory.Address) Place) error {
	var roots []root[Place]
	var firstFailure error
	tried := 0
	for ; tried < len(addresses) && len(roots) < value.Within(r.opts.Instances, r.opts.Limits.Budget()); tried++ {
		found, err := r.follow(addresses[tried].String(), at(addresses[tried]))
		if firstFailure = cmp.Or(firstFailure, err); err == nil {
			roots = append(roots, found)
		}
	}
	switch {
	case len(roots) == 0:
		return cmp.Or(firstFailure, value.Missing("no instance of %s is in memory", typ))
	case r.opts.Raw:
		return r.dump(roots...)
	}
	v := &value.Value{Name: "instances", Type: typ, ShortType: typ, Kind: value.List, Omitted: uint64(len(addresses) - tried)}
	if v.Note("count", len(addresses)); tried > len(roots) {
		v.Note("without_that_path", tried-len(roots))
	}
	for _, root := range roots {
		v.Children = append(v.Children, r.language.Read(root.name, root.place))
	}
	r.report.Value = v
	return nil
}

func (r reader[Place]) follow(name string, from Place) (to root[Place], err error) {
	to.place, err = r.language.Follow(name, from, r.path)
	to.name = name
	for _, step := range r.path {
		to.name += step.String()
	}
	return to, err
}

func (r reader[Place]) dump(roots ...root[Place]) error {
	shapes := make([]value.Shape, len(roots))
	for i, root := range roots {
		var err error
		if shapes[i], err = r.language.Shape(root.name, root.place); err != nil {
			return err
		}
	}
	r.report.Dump = r.space.Dump(shapes, r.opts.Limits)
	return nil
}
