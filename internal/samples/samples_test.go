package samples

import (
	"bytes"
	"testing"

	"github.com/google/pprof/profile"
)

func TestPprofReadsTheProfile(t *testing.T) {
	p := New("space", Measure{"objects", "count"}, Measure{"space", "bytes"})
	caller := Frame{"main", "main.swift", 3}
	p.Add([]Frame{{"grow", "list.swift", 7}, caller}, nil, 1, 16)
	p.Add([]Frame{{"grow", "list.swift", 9}, caller}, map[string][]string{"type": {"Node"}}, 2, 64)
	var file bytes.Buffer
	if err := p.Write(&file); err != nil {
		t.Fatal(err)
	}
	got, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Sample) != 2 || len(got.Location) != 3 || len(got.Function) != 2 || got.DefaultSampleType != "space" {
		t.Fatalf("want 2 samples of space, at 3 lines of 2 functions; got\n%s", got)
	}
	last := got.Sample[1]
	if last.Value[1] != 64 || last.Location[0].Line[0].Line != 9 || !last.HasLabel("type", "Node") {
		t.Errorf("want 64 bytes of Node at line 9; got\n%s", got)
	}
}
