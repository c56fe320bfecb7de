package layouts

import (
	"cmp"
	"slices"
)

// An Order ranks types: the greatest first, or by name.
type Order string

// The orders.
const (
	BySize       Order = "size"
	ByPadding    Order = "padding"
	ByReferences Order = "references"
	ByName       Order = "name"
)

// Orders returns all the orders.
func Orders() []Order { return []Order{BySize, ByPadding, ByReferences, ByName} }

// rank sorts r's layouts, sums them up, and drops those past the limit.
func (r *Report) rank(order Order, limit int) {
	slices.SortStableFunc(r.Layouts, order.compare)
	r.Summary = summarise(r.Layouts, limit)
	r.Layouts = r.Layouts[:len(r.Layouts)-r.Summary.Rest.Types]
}

func (o Order) compare(a, b *Layout) int {
	order := 0
	switch o {
	case ByName:
		return cmp.Compare(a.Name, b.Name)
	case ByPadding:
		order = descending(a.Padding, b.Padding)
	case ByReferences:
		order = descending(a.References, b.References)
	}
	return cmp.Or(order, descending(a.Footprint(), b.Footprint()), cmp.Compare(a.Name, b.Name))
}

// descending puts the greater figure first, and an unknown one last.
func descending[N cmp.Ordered](a, b *N) int {
	switch {
	case a != nil && b != nil:
		return cmp.Compare(*b, *a)
	case a != nil:
		return -1
	case b != nil:
		return 1
	}
	return 0
}

func summarise(ranked []*Layout, limit int) *Summary {
	s := &Summary{Types: len(ranked), CouldBeFinal: []string{}}
	for i, l := range ranked {
		if l.Footprint() != nil {
			s.Known++
		} else if l.Generic {
			s.Generic++
		}
		if l.Reordered != nil {
			s.Reorderable++
		}
		if l.Class != nil && orZero(l.CouldBeFinal) {
			s.CouldBeFinal = append(s.CouldBeFinal, l.Name)
		}
		if limit > 0 && i >= limit {
			s.Rest.Types++
			s.Rest.Size += orZero(l.Footprint())
			s.Rest.Padding += orZero(l.Padding)
			s.Rest.References += orZero(l.References)
		}
	}
	slices.Sort(s.CouldBeFinal)
	return s
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}
