package breakpoint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bonnet/bonnet/memory"
)

// A Report says how often each function was called. It borrows nothing from the target.
type Report struct {
	Breakpoints []*Breakpoint `json:"breakpoints"` // the most often hit first
	Problems    []string      `json:"problems"`
}

// A Breakpoint is one location.
type Breakpoint struct {
	Display string         `json:"display"`
	Aliases []string       `json:"aliases"` // other matches that share its code, and so its hits
	Image   string         `json:"image"`
	Address memory.Address `json:"address"` // in the image

	// Hits is nil if the function was left alone, and Refusal then says why.
	Hits    *uint64 `json:"hits"`
	Refusal string  `json:"refusal,omitempty"`

	Stacks []Stack      `json:"stacks"`
	Calls  [][]Argument `json:"calls"`            // the first few
	Unread string       `json:"unread,omitempty"` // why arguments were not kept
}

// A Stack is the callers of some hits, innermost first.
type Stack struct {
	Hits   uint64   `json:"hits"`
	Frames []string `json:"frames"`
}

// Report reads the counts. The session must not have been closed.
func (s *Set) Report() *Report {
	r := &Report{Breakpoints: []*Breakpoint{}, Problems: append([]string{}, s.problems...)}
	for _, problem := range s.target.Problems() {
		r.Problems = append(r.Problems, problem.Error())
	}
	stacks := s.stacksByPoint()
	for _, l := range s.locations {
		b := s.describe(l)
		b.Stacks = append(b.Stacks, stacks[l.address]...)
		if l.refusal == nil && l.point.lost > 0 {
			r.Problems = append(r.Problems, fmt.Sprintf("the table of stacks is full: %d hits of %s have none", l.point.lost, b.Display))
		}
		r.Breakpoints = append(r.Breakpoints, b)
	}
	hits := func(b *Breakpoint) uint64 { return *cmp.Or(b.Hits, new(uint64)) }
	slices.SortStableFunc(r.Breakpoints, func(a, b *Breakpoint) int {
		return cmp.Or(cmp.Compare(hits(b), hits(a)), cmp.Compare(a.Display, b.Display))
	})
	return r
}

func (s *Set) describe(l *location) *Breakpoint {
	f := l.functions[0]
	b := &Breakpoint{
		Display: strings.Clone(f.Display), Image: f.Module.Loaded.Path, Address: f.Address,
		Aliases: []string{}, Stacks: []Stack{}, Calls: [][]Argument{},
	}
	for _, alias := range l.functions[1:] {
		b.Aliases = append(b.Aliases, strings.Clone(alias.Display))
	}
	if l.refusal != nil {
		b.Refusal = l.refusal.Error()
		return b
	}
	b.Hits = new(atomic.LoadUint64(&l.point.hits))
	if l.unread != nil {
		b.Unread = l.unread.Error()
	}
	for i := range l.calls {
		if atomic.LoadUint64(&l.calls[i].whole) != 0 {
			b.Calls = append(b.Calls, s.arguments(l, &l.calls[i]))
		}
	}
	return b
}

func (s *Set) stacksByPoint() map[memory.Address][]Stack {
	if s.stacks.records == nil {
		return nil
	}
	table, stacks, names := &s.stacks.records[0], map[memory.Address][]Stack{}, map[memory.Address]string{}
	for i := range table.stacks {
		if atomic.LoadUint64(&table.hashes[i]) == 0 {
			continue // To read its page would take memory that the target keeps.
		}
		kept := &table.stacks[i]
		stack := Stack{Hits: atomic.LoadUint64(&kept.hits)}
		for _, pc := range kept.frames[:min(atomic.LoadUint64(&kept.depth), maxFrames)] {
			if names[pc] == "" {
				names[pc] = s.target.Describe(pc)
			}
			stack.Frames = append(stack.Frames, names[pc])
		}
		if stack.Frames != nil {
			stacks[kept.point] = append(stacks[kept.point], stack)
		}
	}
	for _, list := range stacks {
		slices.SortFunc(list, func(a, b Stack) int { return cmp.Or(cmp.Compare(b.Hits, a.Hits), slices.Compare(a.Frames, b.Frames)) })
	}
	return stacks
}
