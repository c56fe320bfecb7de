package stg

import (
	"testing"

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
