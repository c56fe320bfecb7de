package heap

import (
	"slices"

	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/process"
)

// Resident explains the resident size of the process.
type Resident struct {
	Bytes int64 `json:"bytes"`
	// Measured is false for a core that does not say which pages were resident. Its writable data is counted instead.
	Measured  bool     `json:"measured"`
	Allocator string   `json:"allocator"`
	Parts     []Part   `json:"parts"`
	Notes     []string `json:"notes"`
}

// A Part is one use of resident memory.
type Part struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

const otherAllocations malloc.Use = "other allocations"

// explainResident takes a language's own rows out of the allocator's account.
func explainResident(p *process.Process, blocks *malloc.Heap, usage []graph.Usage) *Resident {
	account := malloc.Explain(p, blocks)
	account.Split(malloc.BlocksInUse, 0, "", otherAllocations) // only renames the row
	for _, u := range usage {
		sources := []malloc.Use{malloc.OtherAnonymous}
		if u.Allocated {
			sources = []malloc.Use{otherAllocations, malloc.NotToldApart}
		}
		for _, source := range sources {
			taken := min(u.Bytes, account.Bytes(source))
			account.Split(source, taken, malloc.Use(u.Name), source)
			u.Bytes -= taken
		}
	}
	r := &Resident{
		Bytes: int64(account.Total), Measured: account.Resident, Allocator: blocks.Allocator,
		Parts: []Part{}, Notes: append([]string{}, account.Notes...),
	}
	for _, row := range account.Rows {
		r.add(Part{string(row.Use), int64(row.Bytes)})
	}
	return r
}

func (r *Resident) add(part Part) {
	if i := slices.IndexFunc(r.Parts, func(p Part) bool { return p.Name == part.Name }); i >= 0 {
		r.Parts[i].Bytes += part.Bytes
	} else {
		r.Parts = append(r.Parts, part)
	}
}

// since returns how much each part has grown.
func (r *Resident) since(before *Resident) *Resident {
	growth := *r
	growth.Bytes -= before.Bytes
	growth.Parts = slices.Clone(r.Parts)
	for _, part := range before.Parts {
		growth.add(Part{part.Name, -part.Bytes})
	}
	return &growth
}
