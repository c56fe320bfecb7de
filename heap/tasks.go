package heap

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
)

// Tasks groups the tasks or threads of a runtime by their state, closure and backtrace.
type Tasks struct {
	Origin
	Count  int         `json:"count"`
	Groups []TaskGroup `json:"groups"`
	Rest   Rest        `json:"rest"`
}

// A TaskGroup is the tasks that wait in one place.
type TaskGroup struct {
	Count   int      `json:"count"`
	State   string   `json:"state"`
	Closure string   `json:"closure,omitempty"` // the type of what their closure captured
	Frames  []string `json:"frames"`            // innermost first
	Tasks   []Task   `json:"tasks"`
}

func (g TaskGroup) amount() Amount { return Amount{Count: g.Count} }

// A Task is one member of a group.
type Task struct {
	ID      uint64         `json:"id"`
	Address memory.Address `json:"address"`
	Name    string         `json:"name,omitempty"`
}

// Tasks returns the largest groups of tasks, or all if limit is 0.
func (h *Heap) Tasks(limit int) *Tasks {
	var tasks []graph.Task
	if !h.released {
		tasks = h.language.Tasks()
	}
	r := &Tasks{Count: len(tasks)}
	groupOf := map[string]int{}
	for _, t := range tasks {
		key := t.State + "\x00" + t.Closure + "\x00" + strings.Join(t.Frames, "\x00")
		i, seen := groupOf[key]
		if !seen {
			i, groupOf[key] = len(r.Groups), len(r.Groups)
			group := TaskGroup{State: t.State, Closure: strings.Clone(t.Closure), Frames: []string{}}
			for _, frame := range t.Frames {
				group.Frames = append(group.Frames, strings.Clone(frame))
			}
			r.Groups = append(r.Groups, group)
		}
		r.Groups[i].Count++
		r.Groups[i].Tasks = append(r.Groups[i].Tasks, Task{t.ID, memory.Address(t.Address), strings.Clone(t.Name)})
	}
	for _, g := range r.Groups {
		slices.SortFunc(g.Tasks, func(a, b Task) int { return cmp.Compare(a.ID, b.ID) })
	}
	slices.SortFunc(r.Groups, func(a, b TaskGroup) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Tasks[0].ID, b.Tasks[0].ID))
	})
	r.Groups, r.Rest = limited(r.Groups, limit)
	r.Origin = h.stampReading()
	return r
}
