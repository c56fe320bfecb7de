package objects

import (
	"cmp"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/internal/ghc/closure"
	"github.com/bonnet/bonnet/internal/ghc/provenance"
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/memory"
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
			if name := h.names.Code(info.Info); name != "" {
				t.Name += " " + name
			}
		case info.IsArray() || info.Type == infotable.ArrWords:
			t.Traits = graph.Storage
		}
		types[i] = t
	}
	return types
}

// A namer names CAFs and stack frames too.
type namer struct{ *provenance.Names }

// cafSavedInfo is the offset in StgIndStatic of the info pointer that a CAF had before it was evaluated.
const cafSavedInfo = 24

func (n *namer) caf(addr memory.Address) string {
	code, _ := memory.Uint64(n.Process, addr+cafSavedInfo) // At 0, nothing has a name.
	return cmp.Or(n.Code(addr), n.Code(memory.Address(code)), "CAF at "+n.Process.Place(addr))
}

func (n *namer) frame(info *closure.Info) string {
	if info.Type != infotable.RetSmall && info.Type != infotable.RetBig {
		return info.Type.String()
	}
	return n.Describe(info.Info)
}
