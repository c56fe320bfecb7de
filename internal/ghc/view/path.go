package view

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/value"
)

// Follow returns the place that a path of numbers leads to from p, which is called name.
// If the memory is sound but has no such part, the error is a [value.MissingError].
func (r *Viewer) Follow(name string, p Place, path []value.Step) (Place, error) {
	for _, step := range path {
		i, err := strconv.ParseUint(step.Name, 10, 64)
		if err != nil {
			return p, value.Missing("%s has no %s: GHC keeps no names of fields, so they go by number from .0", name, step)
		}
		if p, err = r.part(p, i); err != nil {
			return p, fmt.Errorf("%s has no %s: %w", name, step, err)
		}
		name += step.String()
	}
	return p, nil
}

func (r *Viewer) part(p Place, i uint64) (Place, error) {
	if c, err := r.rt.Follow(p.Address); err == nil && p.form == boxed && isCons(c) {
		return r.element(c, i)
	}
	var v *opened
	r.report.Glance(1, func() { v = r.open(p) })
	switch {
	case v.Error != "":
		return p, errors.New(v.Error)
	case v.count == 0:
		return p, value.Missing("it is a %s, without parts", v.ShortType)
	case i >= v.count:
		return p, value.Missing("it is a %s, whose last part is %d", v.ShortType, v.count-1)
	}
	return v.part(i), nil
}

func (r *Viewer) element(list closure.Closure, i uint64) (found Place, _ error) {
	var passed uint64
	r.spine(list, isCons, func(cell closure.Closure) bool {
		found, passed = Place{Address: cell.Field(0)}, passed+1
		return passed <= i
	})
	if passed <= i {
		return Place{}, value.Missing("it is a list in which %d evaluated cells were found", passed)
	}
	return found, nil
}
