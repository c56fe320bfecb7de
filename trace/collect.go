package trace

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/memory"
)

// A call is a return address, in the module that held it at the time.
type call struct {
	module *module
	pc     memory.Address
}

// collect sums the entries of all threads.
func (t *Tracer) collect() (samples []sample) {
	type key struct{ typeName, stack string }
	index, frames := map[key]int{}, map[call]Frame{}
	for i := range min(t.shared.entries.Load(), t.settings.Capacity) {
		e := &t.shared.entry[i]
		stack := t.shared.stack(e)
		if len(stack) == 0 || e.counts == (Counts{}) {
			continue
		}
		k := key{t.answers.typeName(e), unsafe.String((*byte)(unsafe.Pointer(&stack[0])), len(stack)*memory.WordSize)}
		if t.files.replaced { // Equal addresses may then be in different files.
			k.stack = fmt.Sprint(i)
		}
		at, ok := index[k]
		if !ok {
			s, charged := sample{Site: Site{Type: k.typeName}}, -1
			for depth, pc := range stack {
				c := call{t.files.moduleAt(pc-1, i), pc}
				if _, ok := frames[c]; !ok {
					frames[c] = c.frame()
				}
				if s.frames = append(s.frames, frames[c]); charged < 0 && c.isUsers() {
					charged = depth
				}
			}
			s.Frame = s.frames[max(charged, 0)]
			at, index[k], samples = len(samples), len(samples), append(samples, s)
		}
		samples[at].add(e.counts)
	}
	return samples
}

func (c call) isUsers() bool {
	return c.module != nil && c.module.markAt(c.pc-1-c.module.Bias)&(markLibrary|markHelper) == 0
}

func (c call) frame() Frame {
	if c.module == nil {
		return Frame{Function: "(code in no file)", Address: c.pc}
	}
	f := Frame{Image: c.module.Path, Address: c.pc - c.module.Bias}
	f.Function = remote.CallerAt(c.module.program, f.Image, f.Address).Function
	// The line is in the function itself, whatever was inlined there.
	// A thunk has no source of its own, so it takes that of the method inside it.
	for _, frame := range slices.Backward(c.module.program.Source().Frames(f.Address - 1)) {
		if !strings.HasSuffix(frame.File, "<compiler-generated>") {
			f.File, f.Line = strings.Clone(frame.File), frame.Line
			break
		}
	}
	return f
}
