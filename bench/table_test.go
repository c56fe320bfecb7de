package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func took(peakBytes int64, milliseconds ...time.Duration) *sample {
	s := &sample{command: command{"true"}, peakBytes: peakBytes}
	for _, ms := range milliseconds {
		s.times = append(s.times, ms*time.Millisecond)
	}
	return s
}

func TestComparison(t *testing.T) {
	for want, j := range map[string]job{
		"|10.0 ms|40.0 ms|4.00x|3x|30 MB|20 MB": {required: 3},
		"|5x **missed**|":                       {required: 5},
		"|3x, less memory **missed**|":          {required: 3, lessMemory: true},
	} {
		if got := strings.Join(j.cells(took(30e6, 900, 10, 9), took(20e6, 40)), "|"); !strings.Contains(got, want) {
			t.Errorf("got %q, want it to hold %q", got, want)
		}
	}
}

func TestGrowthIsThatOfTheWorstForm(t *testing.T) {
	got := ascent{
		{1, [formCount]*sample{took(1e6, 1), took(1e6, 2), {}}},
		{100, [formCount]*sample{took(10e6, 10), took(10e6, 20), {}}},
		{1000, [formCount]*sample{took(50e6, 100), took(40e6, 400), {}}},
	}.cells()
	want := []string{"1 / 10 / 100", "1 / 10 / 50", "2 / 20 / 400", "1 / 10 / 40", "", "**2.00, worse than linear**", "0.50"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMerge(t *testing.T) {
	tab := table{header: "| Job |\n", rows: []row{{title: "a"}, {title: "a b"}, {title: "c"}}}
	const page = "Above\n| Job |\n| gone | 1 |\n| a b | 2 |\n| c | 3 |\n\n| c | of another table |\n"
	for fresh, want := range map[string]string{
		"| a | 4 |\n": "Above\n| Job |\n| a | 4 |\n| a b | 2 |\n| c | 3 |\n\n| c | of another table |\n",
		"| c | 5 |\n": "Above\n| Job |\n| a b | 2 |\n| c | 5 |\n\n| c | of another table |\n",
	} {
		if got, _ := tab.merge(page, fresh); got != want {
			t.Errorf("with %q: got %q, want %q", fresh, got, want)
		}
	}
}

func TestPageHasBothTables(t *testing.T) {
	page, err := os.ReadFile("../" + resultsPage)
	if err != nil {
		t.Fatal(err)
	}
	for _, tab := range []table{peersTable(), scalingTable()} {
		if !strings.Contains(string(page), tab.header) {
			t.Errorf("%s lacks the header of the %s table", resultsPage, tab.name)
		}
	}
}
