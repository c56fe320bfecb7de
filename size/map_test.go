package size_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/size"
)

func mapOf(t *testing.T, path string) *size.Map {
	t.Helper()
	m, err := size.NewMap(opened.Program(t, path))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMapAgreesWithMeasure(t *testing.T) {
	for _, path := range []string{shop, shop + "-stripped"} {
		m := mapOf(t, path)
		for _, key := range size.Keys() {
			got, err := m.Report(size.Options{By: []size.Key{key}, Advice: true})
			if diff := cmp.Diff(measure(t, path, key), got, cmpopts.IgnoreUnexported(size.Row{})); err != nil || diff != "" {
				t.Errorf("%s by %s: %v\n%s", path, key, err, diff)
			}
		}
	}
}

func TestNarrowingToARow(t *testing.T) {
	m, by := mapOf(t, shop), []size.Key{size.ByModule, size.ByType, size.ByFunction}
	want := rowNamed(rowNamed(measure(t, shop, by...).Rows, "Shop").Rows, "Shop.Cart")
	if want.Short != "Cart" || !want.Described {
		t.Errorf("the row of a type is %+v", want)
	}
	got, err := m.Report(size.Options{By: by, In: []string{"Shop", "Shop.Cart"}})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Rows, got.Rows, cmpopts.IgnoreUnexported(size.Row{})); diff != "" || got.Total != want.Bytes {
		t.Errorf("total %v, want %v\n%s", got.Total, want.Bytes, diff)
	}
	if _, err := m.Report(size.Options{By: by, In: []string{"Nowhere"}}); !errors.Is(err, size.ErrNoRow) {
		t.Errorf("in no row: %v", err)
	}
}

func TestSmallRowsAreSummed(t *testing.T) {
	r, err := mapOf(t, shop).Report(size.Options{MinPercent: 5})
	if err != nil {
		t.Fatal(err)
	}
	checkSums(t, r.Rows, r.Total)
	for i, row := range r.Rows {
		if isLast := i == len(r.Rows)-1; isLast != (row.Summed > 0) || !isLast && row.File < r.Total.File/20 {
			t.Errorf("row %d is %+v", i, row)
		}
	}
}
