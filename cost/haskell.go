package cost

import (
	"strings"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/sites"
)

// inHaskell returns a kind with what it means in GHC's code.
func inHaskell(kind Kind) Kind {
	switch kind.Name {
	case sites.Alloc:
		kind.Why = "A heap check takes its bytes from the nursery, and the collector later copies what survives."
		kind.Remedy = "Make arguments and fields strict, so that GHC can unbox them, or let lists fuse."
	case sites.UnknownCall:
		kind.Why = "A call of an unknown function checks its arity at run time, and passes boxed arguments."
		kind.Remedy = "Let overloaded or higher-order code be specialised, with INLINABLE or SPECIALIZE."
	}
	return kind
}

// An origin is where a procedure was compiled. What is not known is "".
type origin struct{ unit, module string }

// findOrigins returns the origin of each procedure. A symbol or a constructor's table gives
// one. The linker keeps a module's code together, and a package's, so the procedures
// between two of those have as much as the two share.
func (r *Ranker) findOrigins() []origin {
	origins := make([]origin, len(r.haskell.Procedures))
	last := -1
	for i, p := range r.haskell.Procedures {
		here, ok := r.statedOrigin(p)
		if !ok {
			continue
		}
		var shared origin
		if last >= 0 && origins[last].unit == here.unit {
			if shared.unit = here.unit; origins[last].module == here.module {
				shared = origins[last]
				here = shared // One copy of the names serves.
			}
		}
		for between := last + 1; between < i; between++ {
			origins[between] = shared
		}
		origins[i], last = here, i
	}
	return origins
}

func (r *Ranker) statedOrigin(p stg.Procedure) (origin, bool) {
	if p.Type.IsConstructor() {
		if table, err := infotable.Read(r.program.Image, p.Address); err == nil {
			if name, err := table.Constructor(r.program.Image); err == nil {
				return origin{strings.Clone(name.Package), strings.Clone(name.Module)}, true
			}
		}
	}
	for _, symbol := range r.table.StartingAt(p.Address) {
		if strings.HasPrefix(symbol.Name, "stg_") {
			return origin{unit: "rts"}, true
		}
		if name, ok := zcode.Parse(symbol.Name); ok {
			return origin{strings.Clone(name.Package()), strings.Clone(name.Module())}, true
		}
	}
	return origin{}, false
}

// originOf returns that of the function f.
func (r *Ranker) originOf(f *Function) origin {
	if r.haskell != nil {
		if i, ok := r.haskell.StartingAt(f.Address); ok {
			return r.origins()[r.haskell.Owner(i)]
		}
	}
	return origin{}
}
