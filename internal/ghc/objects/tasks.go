package objects

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/graph"
)

// maxFrames is how much of a stack is shown. A run of like frames counts as one.
const maxFrames = 64

// Tasks implements [graph.Language]. It returns the Haskell threads that have not finished.
func (h *Heap) Tasks() (tasks []graph.Task) {
	for _, t := range h.scheduler.threads {
		if t.Finished {
			continue
		}
		task := graph.Task{ID: t.ID, Address: uint64(t.address), State: h.state(t), Frames: h.backtrace(t)}
		if label, err := h.rt.At(t.Label); err == nil {
			task.Name = string(h.bytesOf(label))
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func (h *Heap) state(t thread) string {
	switch t.Blocked {
	case closure.NotBlocked:
		if _, running := h.running[t.Stack]; running {
			return "running"
		}
		return "runnable"
	case closure.OnMVar, closure.OnIOCompletion:
		return "blocked on an MVar"
	case closure.OnMVarRead:
		return "blocked reading an MVar"
	case closure.OnBlackhole:
		return "blocked on a thunk that another thread is evaluating"
	case closure.OnRead:
		return fmt.Sprintf("waiting to read file descriptor %d", t.On)
	case closure.OnWrite:
		return fmt.Sprintf("waiting to write file descriptor %d", t.On)
	case closure.OnDelay:
		return "sleeping"
	case closure.OnSTM:
		return "blocked in an STM transaction"
	case closure.OnCCall, closure.OnInterruptibleCCall:
		return "in a foreign call"
	case closure.OnThrowTo:
		return "blocked throwing an exception to another thread"
	case closure.Migrating:
		return "moving to another capability"
	}
	return fmt.Sprintf("blocked for an unknown reason (%d)", t.Blocked)
}

func (h *Heap) backtrace(t thread) (frames []string) {
	var last *closure.Info
	seen := map[graph.Object]bool{graph.None: true}
	for o := h.objectAt(t.Stack); !seen[o] && len(frames) <= maxFrames; {
		seen[o] = true
		stack, err := h.closureOf(o)
		if err != nil || stack.Type != infotable.Stack {
			break
		}
		top := stack.Top()
		if r, running := h.running[stack.Address]; running {
			top = r.frames
		}
		// Damage was reported when the stack was marked.
		_ = stack.EachFrame(top, func(f closure.Frame) {
			switch {
			case f.Type == infotable.UnderflowFrame:
				o = h.objectAt(stack.Pointer(f.Start + 1))
			case f.Type != infotable.StopFrame && f.Info != last && len(frames) <= maxFrames:
				frames, last = append(frames, h.names.frame(f.Info)), f.Info
			}
		})
	}
	if len(frames) > maxFrames {
		frames[maxFrames] = "..."
	}
	return frames
}
