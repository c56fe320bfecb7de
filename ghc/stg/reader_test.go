package stg

import (
	"reflect"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

func FuzzReader(f *testing.F) {
	// A return, its padding, the table of a return frame, and another return.
	f.Add([]byte("\xff\x65\x00\x0f\x1f\x44\x00\x00" + "\x02\x00\x00\x00\x00\x00\x00\x00\x1e\x00\x00\x00\x00\x00\x00\x00" + "\xff\x65\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var last memory.Address
		for r := (reader{text: text, ended: true}); r.next(); last = r.in.Next() {
			if r.in.Address < last || int(r.in.Next()) > len(text) {
				t.Fatalf("an instruction at %s overlaps the last or leaves the text", r.in.Address)
			}
			if r.table.Type.Valid() && r.table.Info != r.in.Address {
				t.Fatalf("a table for %s is followed by %s", r.table.Info, r.in.Address)
			}
		}
	})
}

func TestCuttingChangesNothing(t *testing.T) {
	img, err := image.Open(testenv.Tool(t, "shellcheck"), image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer img.Close()
	text := img.Section(".text")
	read := func(workers int) (all stretch, used int) {
		s := survey{Code: &Code{image: img}}
		if err := s.read(image.Function{Address: text.Address, Size: leastStretch}, workers); err != nil {
			t.Fatal(err)
		}
		for _, part := range s.stretches {
			all.marks = append(all.marks, part.marks...)
			all.jumps = append(all.jumps, part.jumps...)
			all.builds = append(all.builds, part.builds...)
		}
		return all, len(s.stretches)
	}
	want, _ := read(1)
	for _, workers := range []int{2, 7, 1000} {
		if got, used := read(workers); used <= workers/2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers read %d stretches with %d marks, which should be the %d of one worker", workers, used, len(got.marks), len(want.marks))
		}
	}
}
