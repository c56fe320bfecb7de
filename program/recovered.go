package program

import (
	"slices"

	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Recovered returns the names that the metadata gives to addresses which have no
// symbol. There are none if the image has kept its Swift symbols.
func (p *Program) Recovered() ([]Symbol, error) { return p.recovered() }

func (p *Program) recoverSymbols() (recovered []Symbol, err error) {
	own, err := p.Image.Symbols()
	if err != nil {
		return nil, err
	}
	err = memory.Guard(func() error {
		p.Haskell() // Own relies on it, and may run outside a guard.
		// Xcode can strip Swift's symbols alone, so Image.Stripped is not enough.
		isPrivateSwift := func(s image.Symbol) bool { return !s.Exported && demangle.IsMangled(s.Name) }
		if p.Image.Stripped() || !slices.ContainsFunc(own, isPrivateSwift) {
			recovered = p.symbolsBeyond(own)
		}
		return nil
	})
	return recovered, err
}

// symbolsBeyond returns what the metadata names at addresses that own does not.
func (p *Program) symbolsBeyond(own []image.Symbol) (symbols []Symbol) {
	named := make(map[memory.Address]bool, len(own))
	for _, s := range own {
		named[s.Address] = true
	}
	add := func(addr memory.Address, s Symbol) {
		if section := p.Image.SectionAt(addr); section != nil && !named[addr] {
			s.Address, s.Code = addr, section.Code
			symbols = append(symbols, s)
		}
	}
	for _, name := range p.Swift().Names() {
		add(name.Address, Symbol{Tree: name.Tree})
	}
	for addr, name := range p.ObjC().Names() {
		add(addr, Symbol{Symbol: image.Symbol{Name: name}, recovered: true})
	}
	return append(symbols, p.constructorSymbols(named)...)
}

// constructorSymbols names the Haskell constructor tables that are not yet named.
func (p *Program) constructorSymbols(named map[memory.Address]bool) (symbols []Symbol) {
	if p.Haskell() == nil {
		return nil
	}
	for _, c := range p.Haskell().Constructors() {
		if !named[c.Table.Info] {
			name := zcode.Mangle(c.Package, c.Module, c.Name.Name, zcode.ConstructorInfo)
			symbols = append(symbols, Symbol{
				Symbol: image.Symbol{Name: name, Address: c.Table.Info, Code: true}, recovered: true, inHaskell: true,
			})
		}
	}
	return symbols
}
