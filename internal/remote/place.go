package remote

import (
	"fmt"
	"path"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// Caller names the function that a return address of p lies in, and says how far in.
// One with no symbol goes by its file and its start. The name outlives p.
func Caller(p *program.Program, file string, pc memory.Address) (function string, offset uint64) {
	inside, start := pc-1, pc // The call, before it, may end its function.
	if table, err := p.Table(); err == nil {
		if symbols := table.Containing(inside); len(symbols) > 0 {
			return strings.Clone(symbols[0].String()), uint64(pc - symbols[0].Address)
		}
		if bounds, _, ok := table.Bounds(inside); ok {
			start = bounds.Address
		}
	}
	return fmt.Sprintf("%s+%s", path.Base(file), start), uint64(pc - start)
}

// Describe spells a return address in the process, as in "main + 140".
func (p *Process) Describe(pc memory.Address) string {
	m := p.ModuleAt(pc - 1)
	if m == nil {
		return pc.String()
	}
	function, offset := Caller(m.Program, m.Loaded.Path, pc-m.Bias)
	return fmt.Sprintf("%s + %d", function, offset)
}
