package heap

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
)

// An Amount is some objects and their bytes. In a [Diff] it may be negative.
type Amount struct {
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
}

func (a *Amount) add(b Amount) {
	a.Count += b.Count
	a.Bytes += b.Bytes
}

func (a Amount) amount() Amount { return a }

func largestFirst(a, b Amount) int {
	return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(b.Count, a.Count))
}

func (h *Heap) one(o graph.Object) Amount { return Amount{1, int64(h.objects.Size(o))} }

// A Rest sums the rows that a limit left out.
type Rest struct {
	Rows int `json:"rows"`
	Amount
}

// limited returns the first rows, or all if limit is 0, and the sum of the others. The rows are never nil.
func limited[R interface{ amount() Amount }](rows []R, limit int) (kept []R, rest Rest) {
	if limit <= 0 || limit > len(rows) {
		limit = len(rows)
	}
	for _, row := range rows[limit:] {
		rest.Rows++
		rest.add(row.amount())
	}
	return append([]R{}, rows[:limit]...), rest
}

// A TypeRow is the objects of one type.
type TypeRow struct {
	Type    string `json:"type"`
	Package string `json:"package,omitempty"`
	Amount
}

func compareTypeRows(a, b TypeRow) int {
	return cmp.Or(largestFirst(a.Amount, b.Amount), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Package, b.Package))
}

func (h *Heap) typeRow(id graph.TypeID, a Amount) TypeRow {
	return TypeRow{h.objects.Types[id].Name, h.objects.Types[id].Package, a}
}

// A tally adds up objects by type.
type tally map[graph.TypeID]*Amount

func (h *Heap) count(t tally, o graph.Object) { t.of(h.typeOf(o)).add(h.one(o)) }

func (t tally) of(id graph.TypeID) *Amount {
	amount := t[id]
	if amount == nil {
		amount = new(Amount)
		t[id] = amount
	}
	return amount
}

// rows returns a tally's rows, the largest first, and their sum.
func (h *Heap) rows(t tally) (rows []TypeRow, total Amount) {
	rows = make([]TypeRow, 0, len(t))
	for id, amount := range t {
		rows = append(rows, h.typeRow(id, *amount))
		total.add(*amount)
	}
	slices.SortFunc(rows, compareTypeRows)
	return rows, total
}

func (t tally) merge(other tally) {
	for id, amount := range other {
		t.of(id).add(*amount)
	}
}
