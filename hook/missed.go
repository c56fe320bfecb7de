package hook

import (
	"regexp"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sourcemap"
)

// A Missed is code that does the function's work without passing through the hook.
type Missed struct {
	Why      string         `json:"why"`      // inlined, devirtualised or specialised.
	Function string         `json:"function"` // The one that holds it.
	Address  memory.Address `json:"address"`  // In the process.
	File     *string        `json:"file"`
	Line     *int           `json:"line"`
}

// listMissed looks in the file that holds the function.
func (h *hook) listMissed() error {
	m, bodies := h.function.Module, []*remote.Function{h.function}
	table, err := m.Table()
	if err != nil {
		return err
	}
	if h.Kind == Witness {
		methods, err := m.Find(lookup.Name(implementationOf(h.function)))
		if err != nil {
			return err
		}
		bodies = append(bodies, methods...)
	}
	if !m.Image.HasDWARF() {
		h.InlinedUnknown = m.Loaded.Path + " has no DWARF"
	}
	for _, f := range bodies {
		for _, inlined := range m.Source().Inlinings(f.Name) {
			h.miss("inlined", table, inlined.Address, inlined.Caller.Position)
		}
		if err := h.listSpecialised(table, f); err != nil {
			return err
		}
	}
	if h.Kind == Entry && h.function.Tree == nil {
		return nil
	}
	calls, err := directCalls(m, bodies)
	if h.Kind != Entry {
		for _, call := range calls {
			at, _ := m.Source().Position(call) // It is shown without one.
			h.miss("devirtualised", table, call, at)
		}
		return err
	}
	if calls == nil {
		h.note("Nothing in its own file calls it directly: any calls are inlined, dispatched or from other files.")
	}
	for _, alias := range table.StartingAt(h.function.Address) {
		if alias.String() != h.Display {
			h.note("%s is the same code, and is replaced too.", alias)
		}
	}
	return err
}

func (h *hook) miss(why string, table *program.Table, addr memory.Address, at sourcemap.Position) {
	missed := Missed{Why: why, Function: addr.String(), Address: addr + h.function.Module.Bias}
	if holders := table.Containing(addr); len(holders) > 0 {
		if h.Kind == Witness && holders[0].Address == h.function.Address {
			return // The witness itself is what is replaced.
		}
		missed.Function = holders[0].String()
	}
	if at.File != "" && at.Line > 0 {
		missed.File, missed.Line = new(at.File), new(at.Line)
	}
	h.Missed = append(h.Missed, missed)
}

// listSpecialised lists the copies of f whose callers the optimiser has sent straight to them.
func (h *hook) listSpecialised(table *program.Table, f *remote.Function) error {
	match, err := lookup.Regexp("specialization <.*> of " + regexp.QuoteMeta(f.Display) + "$")
	if err != nil {
		return err
	}
	copies, err := f.Module.Find(match)
	for _, c := range copies {
		h.miss("specialised", table, c.Address, sourcemap.Position{})
	}
	return err
}

// directCalls returns the instructions in m that call or jump to any of bodies.
func directCalls(m *remote.Module, bodies []*remote.Function) (calls []memory.Address, _ error) {
	functions, err := m.Functions()
	for _, caller := range functions {
		for in := range code.All(m.Image.Arch, code.Bytes(m.Image, caller), caller.Address) {
			if !in.IsDirect() || caller.Address <= in.Target && in.Target < caller.End() && in.Op != code.Call {
				continue
			}
			target := m.Linkage().Resolve(in.Target).Address
			if slices.ContainsFunc(bodies, func(f *remote.Function) bool { return f.Address == target }) {
				calls = append(calls, in.Address)
			}
		}
	}
	return calls, err
}
