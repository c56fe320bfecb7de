package view

import (
	"cmp"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// NameAt implements [value.Language]. It names Haskell code, a C function, or else a place in a file.
func (r *Viewer) NameAt(addr memory.Address) string {
	m := r.rt.Process.ModuleAt(addr)
	if m == nil {
		return ""
	}
	if name := r.names.Code(addr); name != "" {
		return name
	}
	if r.functions[m] == nil {
		r.functions[m] = &functions{shortestNames(m), code.NewLinkage(m.Image)}
	}
	name := r.functions[m].names[addr-m.Bias]
	if section := m.Image.SectionAt(addr - m.Bias); name == "" && section != nil && section.Code {
		// A program at a fixed address knows a library's function by a stub of its own.
		name = r.functions[m].linkage.Callee(addr - m.Bias).Symbol
	}
	return cmp.Or(strings.Clone(name), r.rt.Process.Place(addr))
}

// functions names the C code of one module.
type functions struct {
	names   map[memory.Address]string
	linkage *code.Linkage
}

// shortestNames returns the shortest name of each function in a module: free, and not __libc_free.
func shortestNames(m *process.Module) map[memory.Address]string {
	names := map[memory.Address]string{}
	symbols, _ := m.Image.Symbols() // without them, a function goes by its place
	for _, s := range symbols {
		if known := names[s.Address]; s.Code && (known == "" || len(s.Name) < len(known)) {
			names[s.Address] = s.Name
		}
	}
	return names
}
