package lookup

import (
	"strings"

	"github.com/bonnet/bonnet/ghc/zcode"
)

func haskellRole(s zcode.Symbol) Role {
	origin := s.Origin()
	switch {
	case origin == zcode.Typeable:
		return Metadata
	case s.Suffix == zcode.ConstructorInfo, s.Suffix == zcode.ConstructorEntry:
		return ConstructorTable
	case s.Suffix == zcode.Slow:
		return ForwardingThunk
	case s.Suffix != zcode.Closure && s.Suffix != zcode.Info && s.Suffix != zcode.Entry:
		return Data
	case origin == zcode.Dictionary:
		return Dictionary
	case s.Suffix == zcode.Closure:
		return StaticClosure
	case origin == zcode.Worker:
		return Worker
	}
	return Function
}

// namesBinding reports whether a Haskell symbol is a part of the binding with a
// qualified name, or of its worker.
func (c *candidate) namesBinding(s zcode.Symbol, name string) bool {
	c.scratch = s.AppendQualified(c.scratch[:0])
	if string(c.scratch) == name {
		return true
	}
	return s.Origin() == zcode.Worker && s.Module()+"."+strings.TrimPrefix(s.Name(), "$w") == name
}
