package program

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Table says what is at an address.
type Table struct {
	// Symbols holds the image's own symbols and the recovered ones, by address.
	// Of several at one address, the most telling is first.
	Symbols []Symbol

	image     *image.Image
	functions []image.Function
	stg       func() (*stg.Code, error)
	complete  bool // Nothing was stripped, so one symbol lasts until the next.
}

// Table returns the program's symbols by address.
func (p *Program) Table() (*Table, error) { return p.table() }

func (p *Program) buildTable() (*Table, error) {
	own, ownErr := p.Image.Symbols()
	recovered, recoveredErr := p.Recovered()
	functions, functionsErr := p.Image.Functions()
	if err := cmp.Or(ownErr, recoveredErr, functionsErr); err != nil {
		return nil, err
	}
	symbol := func(i int) Symbol {
		if i < len(own) {
			return p.Own(own[i])
		}
		return recovered[i-len(own)]
	}
	// Sorting small keys is several times as fast as moving the symbols about.
	type key struct {
		address     memory.Address
		rank, index int32
	}
	keys := make([]key, len(own)+len(recovered))
	for i := range keys {
		s := symbol(i)
		keys[i] = key{s.Address, aliasRank(s), int32(i)}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.address != b.address {
			return cmp.Compare(a.address, b.address)
		}
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.index, b.index))
	})
	t := &Table{Symbols: make([]Symbol, len(keys)), image: p.Image, functions: functions, stg: p.STG}
	for i, k := range keys {
		t.Symbols[i] = symbol(int(k.index))
	}
	err := memory.Guard(func() error {
		t.complete = len(recovered) == 0 && !p.Image.Stripped()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// aliasRank puts a symbol with a size before a mere label, then an exported one
// before a private one.
func aliasRank(s Symbol) (rank int32) {
	if s.Size == 0 {
		rank += 2
	}
	if !s.Exported {
		rank++
	}
	return rank
}

// StartingAt returns the symbols whose address is addr.
func (t *Table) StartingAt(addr memory.Address) []Symbol {
	if symbols := t.nearest(addr); len(symbols) > 0 && symbols[0].Address == addr {
		return symbols
	}
	return nil
}

// nearest returns the symbols at the last address that is not beyond addr.
func (t *Table) nearest(addr memory.Address) []Symbol {
	end := t.symbolAfter(addr)
	start := sort.Search(end, func(i int) bool { return t.Symbols[i].Address == t.Symbols[end-1].Address })
	return t.Symbols[start:end:end]
}

// Containing returns the symbol that covers addr, followed by its aliases. A
// symbol that merely comes before addr is not enough: something must show that
// it reaches that far.
func (t *Table) Containing(addr memory.Address) []Symbol {
	symbols := t.nearest(addr)
	if len(symbols) == 0 {
		return nil
	}
	first := symbols[0]
	if uint64(addr-first.Address) < max(first.Size, 1) {
		return symbols
	}
	if function, ok := t.Function(addr); ok {
		if first.Size == 0 && first.Address >= function.Address && t.image.Format == image.MachO {
			return symbols // A second entry point.
		}
		return t.StartingAt(function.Address)
	}
	if t.complete {
		return t.Preceding(addr)
	}
	if t.runsOnTo(first, addr) {
		return symbols
	}
	return nil
}

// Preceding returns the last symbols before addr, unless something shows that
// they end short of it. In a stripped image, unnamed things may lie between.
func (t *Table) Preceding(addr memory.Address) []Symbol {
	symbols, section := t.nearest(addr), t.image.SectionAt(addr)
	if len(symbols) == 0 || symbols[0].Size > 0 || section == nil || !section.Contains(symbols[0].Address) {
		return nil
	}
	if last, ok := t.lastFunction(addr); ok && last.End() > symbols[0].Address {
		return nil
	}
	return symbols
}

// Function returns the bounds of the function that holds addr, named or not.
func (t *Table) Function(addr memory.Address) (image.Function, bool) {
	if procedure, ok := t.procedure(addr); ok {
		return procedure, true
	}
	if last, ok := t.lastFunction(addr); ok && uint64(addr-last.Address) < last.Size {
		return last, true
	}
	return image.Function{}, false
}

// lastFunction returns the last function that does not start beyond addr.
func (t *Table) lastFunction(addr memory.Address) (image.Function, bool) {
	after := t.functionAfter(addr)
	if after == 0 {
		return image.Function{}, false
	}
	return t.functions[after-1], true
}

// symbolAfter returns the index of the first symbol beyond addr.
func (t *Table) symbolAfter(addr memory.Address) int {
	return sort.Search(len(t.Symbols), func(i int) bool { return t.Symbols[i].Address > addr })
}

// functionAfter returns the index of the first function that starts beyond addr.
func (t *Table) functionAfter(addr memory.Address) int {
	return sort.Search(len(t.functions), func(i int) bool { return t.functions[i].Address > addr })
}
