// Package live reads what Swift's runtime keeps in a process or a core: type
// metadata, objects and their reference counts, closure contexts, boxes, and the
// storage of strings and collections.
//
// Metadata only says which type a thing has. Its descriptor is looked up in the
// file that it was loaded from, and package layout does the rest. The structures
// are those of Linux, as in swiftlang/swift's include/swift/ABI/Metadata.h.
package live

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

const word = memory.WordSize

// ErrNoSwift says that none of a process's files holds Swift metadata.
var ErrNoSwift = errors.New("none of its files holds Swift metadata")

// A Runtime is the Swift of one process. It is safe for concurrent use, and is
// valid until the process is closed.
type Runtime struct {
	Memory memory.Reader
	Engine *layout.Engine

	// Modules are the files that are at hand, Swift's or not, in the process's order.
	Modules []*Module

	byAddress []*Module
	types     sync.Map // *Type by the address of its metadata
	contexts  sync.Map // *layout.Layout by contextKey
}

// A Module is a file that the process has loaded.
type Module struct {
	*program.Program

	// Bias turns an address in the file into one in the process.
	Bias     memory.Address
	HasSwift bool

	start, end  memory.Address
	descriptors func() map[memory.Address]*metadata.Context
}

// New returns the runtime of p. It reads nothing yet.
func New(p *process.Process) (*Runtime, error) { return new(Runtime).With(p, p.Modules) }

// With returns the runtime of another address space, such as a fork's. What rt has
// read of the images that both have loaded is not read again.
func (rt *Runtime) With(space memory.Reader, modules []*process.Module) (*Runtime, error) {
	known := rt.Modules
	rt = &Runtime{Memory: space}
	var target *layout.Target
	for _, loaded := range modules {
		var m *Module
		if i := slices.IndexFunc(known, func(m *Module) bool { return m.Image == loaded.Image && m.Bias == loaded.Bias }); i >= 0 {
			m = known[i]
		} else {
			m = newModule(loaded)
		}
		rt.Modules = append(rt.Modules, m)
		if m.HasSwift && target == nil {
			target = new(layout.TargetOf(m.Image))
		}
	}
	if target == nil {
		return nil, ErrNoSwift
	}
	rt.byAddress = slices.SortedFunc(slices.Values(rt.Modules), func(a, b *Module) int { return cmp.Compare(a.start, b.start) })
	standIn := frozen.Linux()
	rt.Engine = layout.NewEngine(*target, func(yield func(layout.Library) bool) {
		for _, m := range rt.Modules {
			if m.HasSwift && !yield(m.Swift()) {
				return
			}
		}
		yield(standIn)
	})
	return rt, nil
}

func newModule(loaded *process.Module) *Module {
	img, p := loaded.Image, program.New(loaded.Image)
	m := &Module{
		Program: p, Bias: loaded.Bias, start: loaded.Start, end: loaded.End,
		HasSwift: img.Section("swift5_typeref") != nil || img.Section("swift5_type_metadata") != nil,
	}
	m.descriptors = sync.OnceValue(func() map[memory.Address]*metadata.Context {
		catalog := p.Swift()
		index := make(map[memory.Address]*metadata.Context, len(catalog.Types)+len(catalog.Protocols))
		for _, list := range [][]*metadata.Context{catalog.Types, catalog.Protocols} {
			for _, c := range list {
				index[c.Address] = c
			}
		}
		return index
	})
	return m
}

// Rebind makes rt read p, a later moment of the same process, so that the work on
// its files need not be done while it is stopped. The first Process must stay open,
// and nothing else may use rt meanwhile.
func (rt *Runtime) Rebind(p *process.Process) error {
	for _, m := range rt.Modules {
		if now := p.ModuleAt(m.start); now == nil || now.Bias != m.Bias || now.Image.ID() != m.Image.ID() {
			return fmt.Errorf("the process has just unloaded %s; try again", m.Image.Path)
		}
	}
	rt.Memory = p
	return nil
}

// ModuleAt returns the module whose segments span addr, or nil.
func (rt *Runtime) ModuleAt(addr memory.Address) *Module {
	i := sort.Search(len(rt.byAddress), func(i int) bool { return rt.byAddress[i].start > addr })
	if i == 0 || addr >= rt.byAddress[i-1].end {
		return nil
	}
	return rt.byAddress[i-1]
}

// declarationAt returns the type or protocol whose descriptor is at addr, or nil.
func (rt *Runtime) declarationAt(addr memory.Address) *metadata.Context {
	m := rt.ModuleAt(addr)
	if m == nil || !m.HasSwift {
		return nil
	}
	return m.descriptors()[addr-m.Bias]
}

// SymbolAt returns the name of the symbol that holds addr, and how far into it
// that is. The name is "" if there is none.
func (rt *Runtime) SymbolAt(addr memory.Address) (name string, offset uint64) {
	m := rt.ModuleAt(addr)
	if m == nil {
		return "", 0
	}
	table, err := m.Table()
	if err != nil {
		return "", 0
	}
	symbols := table.Containing(addr - m.Bias)
	if len(symbols) == 0 {
		return "", 0
	}
	return symbols[0].String(), uint64(addr - m.Bias - symbols[0].Address)
}
