package sourcemap

import "github.com/bonnet/bonnet/memory"

// An Inlining is a copy of a function's code in one of its callers.
type Inlining struct {
	Address memory.Address // Its first instruction.
	Caller  Frame          // The function that holds it, and the call that it stands for.
}

// Inlinings returns the copies of the function with a mangled name, in order. One that
// left no instruction of its own is not among them. It reads every unit.
func (m *Map) Inlinings(function string) (copies []Inlining) {
	seen := map[*scope]bool{}
	for _, u := range m.units() {
		for _, r := range u.value.scopes().overlapping(u.start, u.end) {
			for s, depth := r.value, 0; s.caller != nil && !seen[s]; s, depth = s.caller, depth+1 {
				seen[s] = true
				if m.functionName(s.entry) != function {
					continue
				}
				if frames := m.Frames(r.start); depth+1 < len(frames) {
					copies = append(copies, Inlining{r.start, frames[depth+1]})
				}
			}
		}
	}
	return copies
}
