package heap_test

import (
	"strings"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

func TestEveryTypeOfTheCensusCanBeInspected(t *testing.T) {
	eachLanguage(t, func(t *testing.T, p *process.Process) {
		h := must(heap.Open(p, nil))
		inspector := must(h.Inspector())
		for _, row := range h.Census(heap.CensusOptions{}).Types {
			r := must(h.Instances(row.Type, row.Count-1, 0))
			expect(t, []int{r.Total.Count, len(r.Objects), r.Rest.Count}, []int{row.Count, 1, row.Count - 1})
			last := r.Objects[0]
			expect(t, []int64{r.Total.Bytes, r.Rest.Bytes + last.Bytes}, []int64{row.Bytes, row.Bytes})
			if last.Preview == "" || strings.Contains(last.Preview, "unreadable") {
				t.Errorf("%s has the preview %q", row.Type, last.Preview)
			}
			for _, raw := range []bool{false, true} {
				opts := inspect.Options{Expression: last.Address.String(), Raw: raw, Limits: value.Limits{Depth: 1, Elements: 8}}
				read, err := inspector.Read(opts)
				if err != nil || read.IsDamaged() {
					t.Errorf("%s cannot be read with %+v: %v", row.Type, opts, err)
				} else if raw && row.Type == "STACK" && read.Blocks[0].Words[3].Address != read.Blocks[0].Words[2].Bits {
					t.Errorf("the frames of a stack do not start at its stack pointer: %+v", read.Blocks[0].Words)
				}
			}
		}
	})
}

func BenchmarkInstances(b *testing.B) {
	p := must(process.Snapshot(testenv.Start(b, buildSwift(b), nil, "list", "100000").PID, process.Options{}))
	defer p.Close()
	h := must(heap.Open(p, nil))
	for b.Loop() {
		must(h.Instances("App.Kept", 0, 0))
	}
}
