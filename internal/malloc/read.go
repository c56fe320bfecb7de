package malloc

import (
	"bytes"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Read finds the allocator of p and lists its blocks. It does not fail: what it
// cannot make out is left outside the understood regions, and is among the Problems or Notes.
func Read(p *process.Process) *Heap {
	h := read(newTarget(p))
	if h.Allocator != "" {
		return h
	}
	if h.Allocator = recogniseByText(p); h.Allocator != "" {
		h.Notes = append(h.Notes, "the records of this "+h.Allocator+" cannot be read, "+soNotToldApart)
	}
	return h
}

const soNotToldApart = "so its blocks in use and its free memory are not told apart"

func read(t *target) *Heap {
	b := builder{excuses: t.threads}
	if !readJemalloc(t, &b) {
		readMimalloc(t, &b)
	}
	readGlibc(t, &b)
	return b.finish(t)
}

func newTarget(p *process.Process) *target {
	t := &target{reader: p, threads: len(p.Threads)}
	for i := range p.Mappings {
		switch m := &p.Mappings[i]; {
		case !m.Write || m.Shared:
		case m.IsFile():
			t.data = appendSpan(t.data, span{m.Start, m.End})
		default:
			t.anonymous = appendSpan(t.anonymous, span{m.Start, m.End})
		}
	}
	for _, module := range p.Modules {
		for _, segment := range module.Image.Segments {
			if start := module.Bias + segment.Address; segment.Writable {
				t.globals = append(t.globals, span{start &^ (pageSize - 1), (start + memory.Address(segment.Size)).Align(pageSize)})
			}
		}
	}
	for _, thread := range p.Threads {
		const reach = 1 << 20 // more than the thread-local variables of most programs
		if at := thread.ThreadPointer; at > reach {
			t.threadLocal = append(t.threadLocal, span{at - reach, at + reach})
		}
	}
	t.globals, t.threadLocal = merge(t.globals), merge(t.threadLocal)
	for start, run := range p.Runs() {
		t.written = appendSpan(t.written, span{start, start + memory.Address(len(run))})
	}
	return t
}

// signatures are from the messages and settings that each allocator is built with.
var signatures = [...]struct{ allocator, text string }{
	{"jemalloc", "<jemalloc>: "},
	{"mimalloc", "mimalloc: "},
	{"tcmalloc", "TCMALLOC_"},
}

// recogniseByText names an allocator whose records were not found.
func recogniseByText(p *process.Process) (allocator string) {
	for _, module := range p.Modules {
		constants := module.Image.Section(".rodata")
		if constants == nil {
			continue
		}
		for _, s := range signatures {
			if bytes.Contains(module.Image.Contents(constants), []byte(s.text)) {
				return s.allocator
			}
		}
	}
	return ""
}
