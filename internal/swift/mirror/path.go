package mirror

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/value"
)

// Follow returns the place that a key path leads to from p, which is called name.
// The path passes through optionals, existentials and references. If the memory is
// sound but has no such part, the error is a [value.MissingError].
func (m *Mirror) Follow(name string, p Place, path []value.Step) (Place, error) {
	for _, step := range path {
		v := m.glance(p, 0)
		next, ok := m.find(v, step)
		switch {
		case ok:
			p, name = next, name+step.String()
			p.key = nil
		case v.Error != "" || v.Unknown != "" && v.count == 0:
			return p, fmt.Errorf("%s cannot be read: %s", name, cmp.Or(v.Error, v.Unknown))
		default:
			return p, value.Missing("%s has no %s: %s", name, step, v.describe())
		}
	}
	return p, nil
}

// glance opens p at no cost to the report, with about so many bytes of any text.
func (m *Mirror) glance(p Place, text int) (v *view) {
	m.report.Glance(text+1, func() { v = m.open(p) })
	return v
}

func (m *Mirror) find(v *view, step value.Step) (Place, bool) {
	switch {
	case v.Kind == value.List:
		i, err := strconv.ParseUint(step.Name, 10, 64)
		if err != nil || i >= v.count {
			return Place{}, false
		}
		_, p := v.part(i)
		return p, true
	case v.Kind == value.Variant && step.Name == *v.Value.Value && v.count == 1:
		_, p := v.part(0)
		return p, true
	case v.Kind == value.Variant && step.Name == *v.Value.Value:
		return v.place, true
	}
	// Last first, as a subclass's field hides an ancestor's private one.
	for i := v.count; i > 0; i-- {
		name, p := v.part(i - 1)
		if p.key != nil {
			key := m.glance(*p.key, len(step.Name))
			if key.Value.Value != nil && key.Omitted == 0 && *key.Value.Value == step.Name {
				return p, true
			}
		} else if name == step.Name || name == "$__lazy_storage_$_"+step.Name {
			return p, true
		}
	}
	return Place{}, false
}

// describe says what a value does have, for someone who asked for something else.
func (v *view) describe() string {
	const shown = 30
	switch {
	case v.Kind == value.List || v.Kind == value.Map:
		return fmt.Sprintf("it is a %s with a count of %d", v.ShortType, v.count)
	case v.Kind == value.Scalar && v.Value.Value != nil:
		return "it is " + *v.Value.Value
	}
	text := "it is a " + v.ShortType
	if v.Kind == value.Variant {
		text = "it is the case " + *v.Value.Value
	}
	var names []string
	for i := range min(v.count, shown) {
		name, _ := v.part(i)
		names = append(names, "."+name)
	}
	if v.count > shown {
		names = append(names, "...")
	}
	if names != nil {
		text += ", with " + strings.Join(names, " ")
	}
	return text
}
