package diff

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/samples"
	"github.com/bonnet/bonnet/trace"
)

type allocated struct {
	site, typeName string
	n              int64
}

func profileBytes(t testing.TB, rows ...allocated) []byte {
	t.Helper()
	p := samples.New("alloc_objects", samples.Measure{Name: "alloc_objects", Unit: "count"}, samples.Measure{Name: "alloc_space", Unit: "bytes"})
	for _, row := range rows {
		labels := map[string][]string{trace.TypeLabel: {row.typeName}, trace.SiteLabel: {row.site}}
		p.Add([]samples.Frame{{Function: row.site, File: "a.swift", Line: 7}}, labels, row.n, 16*row.n)
	}
	var out bytes.Buffer
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestProfiles(t *testing.T) {
	read := func(rows ...allocated) *Profile {
		p, err := readProfile(bytes.NewReader(profileBytes(t, rows...)))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	before := read(allocated{"App.f()", "App.Node", 100}, allocated{"App.g()", "App.Leaf", 50},
		allocated{"old+0x1f40", "(unknown type at 0x7f00)", 25}, allocated{"closure #1 () -> () in App.h()", "App.Box", 25})
	after := read(allocated{"App.f()", "App.Node", 160},
		allocated{"new+0x2a80", "(unknown type at 0x5500)", 25}, allocated{"closure #2 () -> () in App.h()", "App.Box", 25})
	r, err := Profiles(before, after, Options{Gates: []Gate{
		{Cost, 0, false}, {Cost, 9, false}, {Cost, 10, false}, {Cost, 4, true}, {Cost, 5, true}, {Size, 0, false},
	}})
	if err != nil {
		t.Fatal(err)
	}
	var changes []string
	for _, c := range r.Changes {
		changes = append(changes, c.Kind+" "+c.Subject+": "+c.Text)
	}
	if want := []string{
		"type_grew App.Node: allocations 100 → 160, bytes 1600 → 2560",
		"site_grew App.Node in App.f(): allocations 100 → 160, bytes 1600 → 2560",
		"type_shrank App.Leaf: allocations 50 → 0, bytes 800 → 0",
		"site_shrank App.Leaf in App.g(): allocations 50 → 0, bytes 800 → 0",
	}; !slices.Equal(changes, want) {
		t.Fatalf("got %q", changes)
	}
	if line := r.Changes[1].Source; line == nil || *line != (Position{"a.swift", 7}) {
		t.Errorf("the site is at %v", line)
	}
	for i, want := range []Outcome{Tripped, Tripped, Passed, Tripped, Passed, Unchecked} {
		if r.Verdicts[i].Outcome != want {
			t.Errorf("gate %d: %+v, want %s", i, r.Verdicts[i], want)
		}
	}
}

func TestUnusableProfiles(t *testing.T) {
	compressed := func(data []byte) []byte {
		var out bytes.Buffer
		w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		if _, err := w.Write(data); err != nil || w.Close() != nil {
			t.Fatal("compressing failed")
		}
		return out.Bytes()
	}
	whole := profileBytes(t, allocated{"f", "T", 1})
	const emptySample = "\x12\x00"
	for cause, data := range map[string][]byte{
		"more than 32 MiB": compressed(make([]byte, maxProfileBytes+1)),
		"records":          compressed(bytes.Repeat([]byte(emptySample), maxProfileRecords+1)),
		"unexpected EOF":   whole[:len(whole)/2],
		"negative":         profileBytes(t, allocated{"f", "T", -1}),
		"lack the labels":  profileBytes(t, allocated{"", "", 1}),
	} {
		if _, err := readProfile(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func FuzzProfile(f *testing.F) {
	inflated, err := gzip.NewReader(bytes.NewReader(profileBytes(f, allocated{"closure #1 (A) -> () in App.(f in _0)()", "App.Node", 3})))
	if err != nil {
		f.Fatal(err)
	}
	seed, err := io.ReadAll(inflated)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := parseProfile(data); err == nil {
			if r, err := Profiles(p, p, Options{}); err != nil || len(r.Changes) > 0 {
				t.Errorf("a profile differs from itself: %v, %v", r, err)
			}
		}
	})
}
