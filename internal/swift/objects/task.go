package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
)

// An AsyncTask and an AsyncContext, as in ABI/Task.h and the runtime's TaskPrivate.h.
const (
	taskFlagsOffset   = 32 // with the low half of its id above them
	taskResumeOffset  = 56
	taskContextOffset = 64
	taskStatusOffset  = 96
	taskHeaderSize    = 112

	contextResumeOffset = 8 // after the parent's context

	// In the AsyncContextPrefix, which lies before a task's first context.
	prefixClosureDistance = 2 * word
)

// Bits of a task's flags, then of its status.
const (
	taskIsGroupChild = 1 << 26
	taskIsAsyncLet   = 1 << 28

	taskIsCancelled = 0x100
	taskIsRunning   = 0x800
	taskIsEnqueued  = 0x1000
	taskIsComplete  = 0x2000
	taskIsWaiting   = 0x4000
)

// maxFrames bounds a backtrace, whose contexts may be damaged.
const maxFrames = 1 << 10

// Tasks returns the tasks that have not finished, by id.
func (h *Heap) Tasks() (tasks []graph.Task) {
	f, names := h.newFinder(), map[memory.Address]string{}
	add := func(addr memory.Address) {
		if task, ok := f.task(addr, names); ok {
			tasks = append(tasks, task)
		}
	}
	for o := range h.members(func(c *class) bool { return c.Type != nil && c.Kind == live.Task }) {
		add(h.address(o))
	}
	// The task of an "async let" lies in its parent's frames.
	search := func(s span) {
		err := eachWord(h.process, s, func(slot memory.Address, w uint64) {
			if !isAddress(w) || f.near.word(slot+word)&isSlow == 0 {
				return
			}
			if t := f.types.at(w).typ; t != nil && t.Kind == live.Task && f.stateOf(slot, isSlow) == immortal {
				add(slot)
			}
		})
		if err != nil {
			h.unreadable(s.start)
		}
	}
	for o := range h.members(func(c *class) bool { return c.id == taskFrames }) {
		search(f.near.framesInUse(h.address(o)))
	}
	for _, a := range h.loose {
		if a.place == graph.Allocation {
			search(span{a.start, a.end()})
		}
	}
	slices.SortFunc(tasks, func(a, b graph.Task) int { return cmp.Compare(a.ID, b.ID) })
	return tasks
}

func (f *finder) task(addr memory.Address, names map[memory.Address]string) (task graph.Task, unfinished bool) {
	header := f.near.bytes(addr, taskHeaderSize)
	if header == nil {
		return task, false
	}
	const idShift = 32
	flags, status := wordAt(header, taskFlagsOffset), wordAt(header, taskStatusOffset)
	task = graph.Task{ID: flags >> idShift, Address: uint64(addr), State: taskState(flags, status)}
	// A running task's context is in a register, and the one stored is stale.
	if task.State != "" && status&taskIsRunning == 0 {
		resume, context := wordAt(header, taskResumeOffset), wordAt(header, taskContextOffset)
		task.Frames, task.Closure = f.backtrace(memory.Address(resume), memory.Address(context), names)
	}
	return task, task.State != ""
}

// taskState describes a task, or returns "" if it has finished.
func taskState(flags, status uint64) (state string) {
	switch {
	case status&taskIsComplete != 0:
		return ""
	case status&taskIsRunning != 0:
		return "running"
	case status&taskIsEnqueued != 0:
		state = "waiting for its executor"
	case status&taskIsWaiting != 0:
		state = "suspended"
	default:
		return ""
	}
	if flags&taskIsAsyncLet != 0 {
		state += ", async let"
	} else if flags&taskIsGroupChild != 0 {
		state += ", in a group"
	}
	if status&taskIsCancelled != 0 {
		state += ", cancelled"
	}
	return state
}

// backtrace follows a suspended task's contexts out to its closure. Names remembers the frames of all tasks.
func (f *finder) backtrace(resume, context memory.Address, names map[memory.Address]string) (frames []string, closure string) {
	// A continuation's own context names the function that the task resumes in.
	if parent := memory.Address(f.far.word(context)); parent != 0 && resume == memory.Address(f.far.word(context+contextResumeOffset)) {
		context = parent
	}
	for depth := 0; depth < maxFrames && f.runtime.ModuleAt(resume) != nil; depth++ {
		name, known := names[resume]
		if !known {
			name = f.frameName(resume)
			names[resume] = name
		}
		if name != "" {
			frames = append(frames, name)
		}
		parent := memory.Address(f.far.word(context))
		if parent == 0 { // the first context returns into the runtime
			return frames, f.captured(f.far.word(context - prefixClosureDistance))
		}
		resume, context = memory.Address(f.far.word(context+contextResumeOffset)), parent
	}
	return frames, ""
}

// captured names what a closure's context holds, past the contexts that only wrap another closure.
// In a stripped program that may be all that tells one task from another.
func (f *finder) captured(context uint64) string {
	const mostWrappers = 8
	for range mostWrappers {
		o := f.objects.At(context)
		if o == graph.None || f.classOf(o).Type == nil {
			break
		}
		c, addr := f.classOf(o), f.address(o)
		fields := c.Instance(addr).Fields
		if c.Kind != live.Context || len(fields) != live.HeaderSize/word+1 || fields[len(fields)-1].Layout.Kind != layout.Function {
			return c.Name()
		}
		context = f.far.word(addr + live.HeaderSize + word)
	}
	return ""
}

// frameName returns the function that resumes at an address, or "" if it is a thunk that only passes a call on.
func (h *Heap) frameName(resume memory.Address) string {
	name, _ := h.runtime.SymbolAt(resume)
	// The number in "(2) await resume partial function for f()" tells one await of f from another.
	number, function, isPart := strings.Cut(name, " resume partial function for ")
	if !isPart {
		function = name
	}
	switch {
	case strings.HasPrefix(function, "partial apply forwarder for "), strings.Contains(function, "reabstraction thunk helper "):
		return ""
	case isPart:
		number, _, _ = strings.Cut(strings.TrimPrefix(number, "("), ")")
		return function + "  [part " + number + "]"
	}
	return cmp.Or(name, h.process.Place(resume))
}

// isSpentWorkItem reports whether a block is one that libdispatch once ran a task with.
// It keeps those for reuse, uncleared (dispatch_continuation_s, in queue_internal.h).
func (s *scanner) isSpentWorkItem(block memory.Address, size uint64) bool {
	const functionOffset, argumentOffset, itemSize = 32, 40, 64
	if size < itemSize || !isRounding(itemSize, size) {
		return false
	}
	task := s.objects.At(s.near.word(block + argumentOffset))
	if task == graph.None {
		return false
	}
	// A timer holds a task that has not started in just the same way.
	c, status := s.classOf(task), s.far.word(s.address(task)+taskStatusOffset)
	return c.Type != nil && c.Kind == live.Task && status&(taskIsWaiting|taskIsRunning|taskIsEnqueued) == taskIsWaiting &&
		s.runtime.ModuleAt(memory.Address(s.near.word(block+functionOffset))) == s.runtime.ModuleAt(c.Metadata)
}

// framesInUse returns the part of a slab that holds the frames which have not returned.
func (c *cursor) framesInUse(slab memory.Address) span {
	return span{slab, slab + slabHeaderSize + memory.Address(uint32(c.word(slab+slabUsedOffset)))}
}
