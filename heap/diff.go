package heap

import (
	"cmp"
	"slices"
)

// A Diff is what changed between two censuses. Its amounts are differences.
type Diff struct {
	Origin             // with the longer pause, and the problems of both
	Before   Amount    `json:"before"`
	After    Amount    `json:"after"`
	Types    []Change  `json:"types"`
	Rest     Rest      `json:"rest"`
	Resident *Resident `json:"resident"`
}

// A Change is the growth of one type.
type Change struct {
	TypeRow
	After Amount `json:"after"`
}

// Compare lists the types that changed: first those that grew, then those that shrank, each by how much. The censuses
// must have all their rows.
func Compare(before, after *Census, limit int) *Diff {
	d := &Diff{Origin: after.Origin, Before: before.Total, After: after.Total}
	d.Problems = append(slices.Clone(before.Problems), after.Problems...)
	slices.Sort(d.Problems)
	d.Problems = slices.Compact(d.Problems)
	if before.PauseMS != nil && (d.PauseMS == nil || *before.PauseMS > *d.PauseMS) {
		d.PauseMS = before.PauseMS
	}

	changes := map[[2]string]Change{}
	for _, row := range after.Types {
		changes[[2]string{row.Type, row.Package}] = Change{row, row.Amount}
	}
	for _, row := range before.Types {
		key := [2]string{row.Type, row.Package}
		change := changes[key]
		change.Type, change.Package = row.Type, row.Package
		change.add(Amount{-row.Count, -row.Bytes})
		changes[key] = change
	}
	for _, change := range changes {
		if change.Amount != (Amount{}) {
			d.Types = append(d.Types, change)
		}
	}
	slices.SortFunc(d.Types, func(a, b Change) int {
		if a.Bytes < 0 && b.Bytes < 0 {
			return cmp.Or(cmp.Compare(a.Bytes, b.Bytes), compareTypeRows(a.TypeRow, b.TypeRow))
		}
		return compareTypeRows(a.TypeRow, b.TypeRow)
	})
	d.Types, d.Rest = limited(d.Types, limit)
	if before.Resident != nil && after.Resident != nil && before.Resident.Measured == after.Resident.Measured {
		d.Resident = after.Resident.since(before.Resident)
	}
	return d
}
