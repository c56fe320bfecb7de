//go:build linux

package process_test

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

func BenchmarkTwoMillionObjects(b *testing.B) {
	r := testenv.Start(b, testenv.Build(b, testenv.Fixture{Sources: []string{"testdata/objects.swift"}, Optimize: true}), nil)
	pause := func(open func(int, process.Options) (*process.Process, error)) func(*testing.B) {
		return func(b *testing.B) {
			var total time.Duration
			for b.Loop() {
				p := must(open(r.PID, process.Options{}))
				_ = p.Close()
				total += p.Pause
			}
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms-stopped/op")
		}
	}
	b.Run("Snapshot", pause(process.Snapshot))
	b.Run("Attach", pause(process.Attach))
	b.Run("gcore", func(b *testing.B) {
		for prefix := filepath.Join(b.TempDir(), "core"); b.Loop(); {
			testenv.Output(b, "gcore", "-o", prefix, strconv.Itoa(r.PID))
		}
	})
	b.Run("View", func(b *testing.B) {
		p := must(process.Snapshot(r.PID, process.Options{}))
		defer p.Close()
		var starts []memory.Address
		for start := range p.Runs() {
			starts = append(starts, start)
		}
		for i := 0; b.Loop(); i++ {
			must(p.View(starts[i%len(starts)]))
		}
	})
}
