package program

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Linkage returns what says where the program's calls lead.
func (p *Program) Linkage() *code.Linkage { return p.linkage }

// Functions returns the bounds of all the program's functions, in order and with
// no overlap. Those that neither the image nor a symbol records are inferred from
// the code. The slice is shared.
func (p *Program) Functions() ([]image.Function, error) { return p.functions() }

func (p *Program) findFunctions() (functions []image.Function, err error) {
	t, err := p.Table()
	if err != nil {
		return nil, err
	}
	if haskell, err := p.STG(); err != nil {
		return nil, err
	} else if haskell != nil {
		return haskellFunctions(haskell, t.Symbols), nil
	}
	known := slices.Clone(t.functions)
	for _, s := range t.Symbols {
		if s.Code {
			known = append(known, image.Function{Address: s.Address, Size: s.Size})
		}
	}
	slices.SortFunc(known, func(a, b image.Function) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(b.Size, a.Size))
	})
	err = memory.Guard(func() error {
		functions = code.Functions(p.Image, known)
		return nil
	})
	return functions, err
}

// Bounds returns the function that holds addr, as [Program.Functions] would, from
// the code around it alone. It reports whether the bounds were inferred.
func (t *Table) Bounds(addr memory.Address) (f image.Function, inferred, ok bool) {
	if f, ok := t.Function(addr); ok {
		return f, false, true
	}
	section := t.image.SectionAt(addr)
	if section == nil || !slices.Contains(code.Sections(t.image), section) {
		return image.Function{}, false, false
	}
	start, end := section.Address, section.Address.Add(int64(section.FileSize))
	if next := t.functionAfter(addr); next < len(t.functions) {
		end = min(end, t.functions[next].Address)
	}
	if last, ok := t.lastFunction(addr); ok {
		start = max(start, last.End())
	}
	if next := t.symbolAfter(addr); next < len(t.Symbols) {
		end = min(end, t.Symbols[next].Address)
	}
	if symbols := t.nearest(addr); len(symbols) > 0 {
		sized := image.Function{Address: symbols[0].Address, Size: symbols[0].Size}
		if addr < sized.End() {
			return sized, false, true
		}
		start = max(start, sized.End())
	}
	if haskell, _ := t.stg(); haskell != nil { // What is left is an info table, or padding.
		return image.Function{}, false, false
	}
	for _, f := range code.Sweep(nil, t.image, start, end) {
		if f.Address <= addr && addr < f.End() {
			return f, true, true
		}
	}
	return image.Function{}, false, false
}

// runsOnTo reports whether the code of a symbol with no size goes on as far as
// addr. It looks only a short way, to stay quick and sure.
func (t *Table) runsOnTo(s Symbol, addr memory.Address) bool {
	const furthest, longestInstruction = 1024, 15
	if !s.Code || addr-s.Address > furthest || len(t.Preceding(addr)) == 0 {
		return false
	}
	swept := code.Sweep(nil, t.image, s.Address, addr+longestInstruction)
	return len(swept) > 0 && swept[0].Address == s.Address && addr < swept[0].End()
}
