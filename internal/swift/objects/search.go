package objects

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
)

// How much a goroutine takes on at a time.
const (
	blocksPerJob = 1 << 16
	bytesPerJob  = 1 << 21
)

// A finder recognises objects, for one goroutine.
type finder struct {
	*Heap
	near, far cursor // for headers, and for what they point at
	types     typeCache
}

// search looks at the start of each block, and at every word of the memory that has no known blocks.
func (h *Heap) search() ([]*graph.Batch, error) {
	var batches []*graph.Batch
	var jobs []func(*finder)
	for first := 0; first < h.allocator.Len(); first += blocksPerJob {
		batch := &graph.Batch{}
		batches = append(batches, batch)
		jobs = append(jobs, func(f *finder) {
			for i := first; i < min(first+blocksPerJob, h.allocator.Len()); i++ {
				block := h.allocator.Block(i)
				id, size := f.identify(block)
				batch.Add(uint64(block.Start), size, id)
			}
		})
	}
	var sweeps []*sweep
	for _, a := range h.loose {
		for offset := 0; offset < len(a.data); offset += bytesPerJob {
			s := &sweep{area: area{a.start.Add(int64(offset)), a.data[offset:min(offset+bytesPerJob, len(a.data))], a.place}}
			sweeps, jobs = append(sweeps, s), append(jobs, func(f *finder) { f.sweep(s, s.start) })
		}
	}
	if err := h.run(jobs); err != nil {
		return nil, err
	}

	// A sweep that began inside a large object may have taken its contents for objects.
	slices.SortFunc(sweeps, func(a, b *sweep) int { return cmp.Compare(a.start, b.start) })
	err := memory.Guard(func() error {
		f := h.newFinder()
		var covered memory.Address
		for _, s := range sweeps {
			if s.first != 0 && s.first < covered {
				f.sweep(s, covered)
			}
			batches, covered = append(batches, &s.batch), max(covered, s.covered)
		}
		return nil
	})
	return batches, err
}

func (h *Heap) newFinder() *finder {
	return &finder{Heap: h, near: cursor{source: h.process}, far: cursor{source: h.process}, types: typeCache{heap: h}}
}

func (h *Heap) run(jobs []func(*finder)) error {
	return parallel.Share(len(jobs), func(mine iter.Seq[int]) error {
		f := h.newFinder()
		for i := range mine {
			jobs[i](f)
		}
		return nil
	})
}
