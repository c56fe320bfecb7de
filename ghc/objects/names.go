package objects

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/ghc/closure"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/ghc/provenance"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/heap/graph"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// A typeTable gives a type to each info table that an object has.
type typeTable struct {
	infos []*closure.Info
	ids   []graph.TypeID // By the index of a table, counted from 1.
}

func (t *typeTable) of(info *closure.Info) graph.TypeID {
	if info.Index >= len(t.ids) || t.ids[info.Index] == 0 {
		t.add(info)
	}
	return t.ids[info.Index] - 1
}

func (t *typeTable) add(info *closure.Info) {
	t.infos = append(t.infos, info)
	t.ids = append(t.ids, make([]graph.TypeID, max(0, info.Index+1-len(t.ids)))...)
	t.ids[info.Index] = graph.TypeID(len(t.infos))
}

func (h *Heap) describe(infos []*closure.Info) []graph.Type {
	types := make([]graph.Type, len(infos))
	for i, info := range infos {
		t := graph.Type{Name: info.String(), Package: info.Name.Package}
		switch {
		case info.Type.IsFunction() || info.Type.IsThunk():
			t.Traits = graph.Closure
			if name := h.names.code(info.Info); name != "" {
				t.Name += " " + name
			}
		case info.IsArray() || info.Type == infotable.ArrWords:
			t.Traits = graph.Storage
		}
		types[i] = t
	}
	return types
}

// A namer names code and CAFs, by the map of -finfo-table-map or by symbols.
type namer struct {
	process *process.Process
	mutex   sync.Mutex
	modules map[*process.Module]*moduleNames
}

type moduleNames struct {
	sources provenance.Map
	symbols map[memory.Address]string // Of info tables and closures, by their address in the process.
}

func (n *namer) of(addr memory.Address) *moduleNames {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	m := n.process.ModuleAt(addr)
	if n.modules[m] == nil {
		if n.modules == nil {
			n.modules = map[*process.Module]*moduleNames{}
		}
		n.modules[m] = n.read(m)
	}
	return n.modules[m]
}

func (n *namer) read(m *process.Module) *moduleNames {
	found := &moduleNames{symbols: map[memory.Address]string{}}
	if m == nil {
		return found
	}
	if section := m.Image.Section(".data"); section != nil {
		if data, err := memory.Bytes(n.process, m.Bias+section.Address, section.FileSize); err == nil {
			found.sources = provenance.Scan(n.process, data, m.Start, m.End)
		}
	}
	symbols, _ := m.Image.Symbols() // Without them, code goes by its kind.
	for _, s := range symbols {
		if strings.HasSuffix(s.Name, "_info") || strings.HasSuffix(s.Name, "_closure") {
			found.symbols[m.Bias+s.Address] = s.Name
		}
	}
	return found
}

// code returns the name of what lies at an address, with its source line if that is known, or "".
func (n *namer) code(addr memory.Address) string {
	known := n.of(addr)
	if source, ok := known.sources.Source(addr); ok && source.Location != "" {
		return fmt.Sprintf("%s (%s)", strings.Trim(source.Module+"."+source.Binding, "."), source.Location)
	}
	symbol := known.symbols[addr]
	if parsed, ok := zcode.Parse(symbol); ok {
		return parsed.Module() + "." + parsed.Name()
	}
	return symbol
}

// place says where an address lies in its file, which stays the same from run to run.
func (n *namer) place(addr memory.Address) string {
	if m := n.process.ModuleAt(addr); m != nil {
		return fmt.Sprintf("%v in %s", addr-m.Bias, path.Base(m.Path))
	}
	return addr.String()
}

// cafSavedInfo is the offset in StgIndStatic of the info pointer that a CAF had before it was evaluated.
const cafSavedInfo = 24

func (n *namer) caf(addr memory.Address) string {
	code, _ := memory.Uint64(n.process, addr+cafSavedInfo) // At 0, nothing has a name.
	return cmp.Or(n.code(addr), n.code(memory.Address(code)), "CAF at "+n.place(addr))
}

func (n *namer) frame(info *closure.Info) string {
	if info.Type != infotable.RetSmall && info.Type != infotable.RetBig {
		return info.Type.String()
	}
	return cmp.Or(n.code(info.Info), n.place(info.Info))
}
