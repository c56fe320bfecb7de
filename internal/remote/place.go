package remote

import (
	"fmt"
	"path"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A Caller is the function that a return address lies in.
type Caller struct {
	Function string // Its symbol, or else its file and its start. It outlives the program.
	Place    string // That of the address itself, as in "main + 140" or "App+0x1c2a".
}

// CallerAt names a return address of p, which was loaded from file.
func CallerAt(p *program.Program, file string, pc memory.Address) Caller {
	inside, start := pc-1, pc // The call, before it, may end its function.
	if table, err := p.Table(); err == nil {
		if symbols := table.Containing(inside); len(symbols) > 0 {
			name := strings.Clone(symbols[0].String())
			return Caller{name, fmt.Sprintf("%s + %d", name, uint64(pc-symbols[0].Address))}
		}
		if bounds, _, ok := table.Bounds(inside); ok {
			start = bounds.Address
		}
	}
	name := path.Base(file) + "+"
	return Caller{name + start.String(), name + pc.String()}
}

// Describe returns the place of a return address in the process.
func (p *Process) Describe(pc memory.Address) string {
	if m := p.ModuleAt(pc - 1); m != nil {
		return CallerAt(m.Program, m.Loaded.Path, pc-m.Bias).Place
	}
	return pc.String()
}
