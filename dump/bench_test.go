package dump_test

import (
	"io"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
)

func BenchmarkDump(b *testing.B) {
	path := testenv.CorpusFile(b, "swiftlint")
	b.ReportAllocs()
	for b.Loop() {
		p, err := program.Open(path, image.Options{})
		if err != nil {
			b.Fatal(err)
		}
		report, err := dump.Declarations(p, dump.Options{})
		if err == nil {
			err = render.Text(io.Discard, func(w *render.Writer) { render.Dump(w, report, render.DumpOptions{}) })
		}
		if err != nil || p.Close() != nil {
			b.Fatal(err)
		}
	}
}
