package program

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// STG returns the code that GHC compiled, which the first call reads through. It is nil
// if there is none, or [Program.WhyNoSTG] gives a reason.
func (p *Program) STG() (*stg.Code, error) { return p.stg() }

// WhyNoSTG says why the code of a Haskell program cannot be read, and is otherwise "".
func (p *Program) WhyNoSTG() string {
	switch haskell := p.Haskell(); {
	case haskell == nil:
		return ""
	case !stg.CanRead(p.Image):
		return "GHC's code is told from its info tables only in ELF for x86-64"
	case haskell.Runtime != nil && haskell.Runtime.Profiled:
		return "the info tables of a profiled build are not read"
	}
	return ""
}

func (p *Program) findSTG() (found *stg.Code, err error) {
	t, err := p.Table()
	if err != nil {
		return nil, err
	}
	err = memory.Guard(func() error {
		if p.Haskell() != nil && p.WhyNoSTG() == "" {
			isNamed := func(addr memory.Address) bool { return len(t.StartingAt(addr)) > 0 }
			found, err = stg.Find(p.Image, p.linkage, t.functions, isNamed)
		}
		return err
	})
	return found, err
}

// procedure returns the bounds of the Haskell code that holds addr.
func (t *Table) procedure(addr memory.Address) (image.Function, bool) {
	if section := t.image.SectionAt(addr); section == nil || !section.Code {
		return image.Function{}, false
	}
	if haskell, _ := t.stg(); haskell != nil { // A file that has gone fails the next read too.
		if i, ok := haskell.Containing(addr); ok {
			return haskell.Procedures[i].Function, true
		}
	}
	return image.Function{}, false
}

// haskellFunctions sweeps nothing, as info tables are what lies between procedures.
func haskellFunctions(haskell *stg.Code, symbols []Symbol) []image.Function {
	functions := append(make([]image.Function, 0, len(haskell.Foreign)+len(haskell.Procedures)), haskell.Foreign...)
	for _, p := range haskell.Procedures {
		functions = append(functions, p.Function)
	}
	for _, s := range symbols {
		if !s.Code || s.Size == 0 {
			continue
		}
		if _, ok := haskell.Containing(s.Address); !ok {
			functions = append(functions, image.Function{Address: s.Address, Size: s.Size})
		}
	}
	slices.SortFunc(functions, func(a, b image.Function) int { return cmp.Compare(a.Address, b.Address) })
	var end memory.Address
	return slices.DeleteFunc(functions, func(f image.Function) bool {
		if f.Address < end {
			return true
		}
		end = f.End()
		return false
	})
}
