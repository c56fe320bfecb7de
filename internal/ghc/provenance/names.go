package provenance

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// Names names the code and CAFs of a process, by the map or by symbols. It is safe for concurrent use.
type Names struct {
	Process *process.Process
	mutex   sync.Mutex
	modules map[*process.Module]*moduleNames
}

type moduleNames struct {
	sources sourceMap
	symbols map[memory.Address]string // Of info tables and closures, by their address in the process.
}

func (n *Names) of(addr memory.Address) *moduleNames {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	m := n.Process.ModuleAt(addr)
	if n.modules[m] == nil {
		if n.modules == nil {
			n.modules = map[*process.Module]*moduleNames{}
		}
		n.modules[m] = n.read(m)
	}
	return n.modules[m]
}

func (n *Names) read(m *process.Module) *moduleNames {
	found := &moduleNames{symbols: map[memory.Address]string{}}
	if m == nil {
		return found
	}
	if section := m.Image.Section(".data"); section != nil {
		if data, err := memory.Bytes(n.Process, m.Bias+section.Address, section.FileSize); err == nil {
			found.sources = scan(n.Process, data, m.Start, m.End)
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

// Code returns the name of what lies at an address, with its source line if that is known, or "".
func (n *Names) Code(addr memory.Address) string {
	known := n.of(addr)
	if s, ok := known.sources.sourceOf(addr); ok && s.location != "" {
		return fmt.Sprintf("%s (%s)", strings.Trim(s.module+"."+s.binding, "."), s.location)
	}
	symbol := known.symbols[addr]
	if parsed, ok := zcode.Parse(symbol); ok {
		return parsed.Module() + "." + parsed.Name()
	}
	return strings.Clone(symbol)
}

// Describe is [Names.Code], or else [process.Process.Place].
func (n *Names) Describe(addr memory.Address) string {
	return cmp.Or(n.Code(addr), n.Process.Place(addr))
}

// Type returns the type of the closures that have an info pointer, or "" if it is not recorded.
func (n *Names) Type(info memory.Address) string {
	s, _ := n.of(info).sources.sourceOf(info)
	return s.typ
}
