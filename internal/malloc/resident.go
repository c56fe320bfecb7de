package malloc

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// A Use is what memory is for. It reads as the label of a row.
type Use string

// The uses that every process may have, in the order of their rows.
const (
	BlocksInUse    Use = "blocks in use"
	HeldFree       Use = "held free by the allocator"
	Overhead       Use = "allocator's overhead"
	NotToldApart   Use = "other allocations and free memory, not told apart"
	Stacks         Use = "thread stacks"
	FileCode       Use = "mapped files: code"
	FileData       Use = "mapped files: data and globals"
	OtherAnonymous Use = "other anonymous memory"
)

// An Account explains a resident size. Its rows add up to Total, and none is empty.
type Account struct {
	Total uint64
	// Resident is false for a core that does not record which pages were in
	// memory. The rows then count the writable memory that holds data.
	Resident bool
	Rows     []Row
	Notes    []string
}

// A Row is the memory of one use.
type Row struct {
	Use   Use
	Bytes uint64
}

// Bytes returns the size of a row, or 0 if there is none.
func (a *Account) Bytes(use Use) uint64 {
	if i := a.row(use); i >= 0 {
		return a.Rows[i].Bytes
	}
	return 0
}

// Split replaces a row with two: as many as it has of the given bytes under the
// name part, and what is left under the name rest.
func (a *Account) Split(use Use, bytes uint64, part, rest Use) {
	if i := a.row(use); i >= 0 {
		whole := a.Rows[i].Bytes
		bytes = min(bytes, whole)
		a.Rows = withoutEmpty(slices.Replace(a.Rows, i, i+1, Row{part, bytes}, Row{rest, whole - bytes}))
	}
}

func (a *Account) row(use Use) int {
	return slices.IndexFunc(a.Rows, func(r Row) bool { return r.Use == use })
}

func (a *Account) add(use Use, bytes uint64) {
	a.Total += bytes
	if i := a.row(use); i >= 0 {
		a.Rows[i].Bytes += bytes
	} else {
		a.Rows = append(a.Rows, Row{use, bytes})
	}
}

func withoutEmpty(rows []Row) []Row {
	return slices.DeleteFunc(rows, func(r Row) bool { return r.Bytes == 0 })
}

// Explain accounts for the resident size of p, whose heap is h. Pages that were
// never touched, or that the allocator gave back, count for nothing, so a row may
// be less than the heap's own figure.
func Explain(p *process.Process, h *Heap) *Account {
	a := &Account{Resident: p.Resident > 0, Notes: slices.Clone(h.Notes)}
	t := newTarget(p)
	touched := t.writtenIn(t.anonymous)
	rest := touched
	take := func(spans []span) []span {
		left := subtract(rest, merge(spans))
		taken := subtract(rest, left)
		rest = left
		return taken
	}

	understood := take(h.regions(true))
	inUse, free := h.inUseWithin(understood), overlap(understood, h.free)
	a.add(BlocksInUse, inUse)
	a.add(HeldFree, free)
	a.add(Overhead, totalSize(understood)-inUse-free)
	a.add(NotToldApart, totalSize(take(h.regions(false))))
	a.add(Stacks, totalSize(take(stacks(p))))
	a.add(FileCode, 0)
	a.add(FileData, totalSize(take(t.globals)))
	if h.Allocator != "" && len(h.Regions) == 0 {
		a.add(NotToldApart, totalSize(rest))
		a.Notes = append(a.Notes, fmt.Sprintf("%s's memory is not told from what the program mapped for itself", h.Allocator))
	} else {
		a.add(OtherAnonymous, totalSize(rest))
	}

	if a.Resident {
		a.addKernelFigures(p, touched)
	} else {
		a.add(FileData, totalSize(t.writtenIn(t.data)))
		a.Notes = append(a.Notes, "a core does not say which pages were resident: this counts the writable memory that holds data, "+
			"swapped or not, and leaves out code, read-only files and long runs of zeros")
	}
	a.Rows = withoutEmpty(a.Rows)
	return a
}

// addKernelFigures adds what only the kernel's count of each mapping shows.
func (a *Account) addKernelFigures(p *process.Process, touched []span) {
	for i := range p.Mappings {
		switch m := &p.Mappings[i]; {
		case m.IsFile() && m.Execute:
			a.add(FileCode, m.Resident)
		case m.IsFile():
			a.add(FileData, m.Resident)
		default:
			a.add(OtherAnonymous, m.Resident-min(m.Resident, totalSize(intersect(touched, span{m.Start, m.End}))))
		}
	}
	if a.Total > p.Resident+p.Resident/100 {
		a.Notes = append(a.Notes, fmt.Sprintf("the kernel counts %d bytes fewer: "+
			"those were swapped out, read but never written, or touched just before the pause", a.Total-p.Resident))
	}
}

// stacks returns the mappings that threads stand in. The kernel may have joined
// one to the mapping above, but a thread's stack ends with its descriptor.
func stacks(p *process.Process) []span {
	var spans []span
	for _, thread := range p.Threads {
		if m := p.MappingAt(thread.SP); m != nil {
			end := m.End
			if thread.SP < thread.ThreadPointer && thread.ThreadPointer < end {
				end = min(end, (thread.ThreadPointer + pageSize).Align(pageSize))
			}
			spans = append(spans, span{m.Start, end})
		}
	}
	return spans
}

func (h *Heap) regions(understood bool) []span {
	var spans []span
	for _, r := range h.Regions {
		if r.Understood == understood {
			spans = append(spans, span{r.Start, r.End})
		}
	}
	return spans
}

// inUseWithin returns how many bytes of spans lie in blocks in use.
func (h *Heap) inUseWithin(spans []span) (total uint64) {
	for _, s := range spans {
		first, inside := h.Index(s.start)
		if !inside {
			first = h.blocks.Search(uint64(s.start))
		}
		for i, last := first, h.blocks.Search(uint64(s.end)); i < last; i++ {
			block := h.Block(i)
			total += uint64(min(block.Start+memory.Address(block.Size), s.end) - max(block.Start, s.start))
		}
	}
	return total
}
