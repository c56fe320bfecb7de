package sites

import (
	"sync"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
)

var stgBodies = sync.Pool{New: func() any { return new(stg.Body) }}

// appendHaskell appends the sites of a procedure and its local closures. The C code in a
// Haskell program has none.
func (f *Finder) appendHaskell(dst []Site, fn image.Function) []Site {
	i, ok := f.haskell.StartingAt(fn.Address)
	if !ok {
		return dst
	}
	for _, local := range f.haskell.Locals(i) {
		dst = f.appendProcedure(dst, local, "a local closure")
	}
	return f.appendProcedure(dst, f.haskell.Procedures[i], "")
}

func (f *Finder) appendProcedure(dst []Site, p stg.Procedure, via string) []Site {
	body := stgBodies.Get().(*stg.Body)
	defer stgBodies.Put(body)
	f.haskell.Read(body, p)
	for _, e := range body.Events {
		kind, costs := KindOf(e.Action)
		if !costs {
			continue
		}
		site := Site{
			Address: body.Instructions[e.Index].Address, Kind: kind, Text: f.haskell.Explain(e),
			LoopDepth: f.haskell.LoopDepth(body, e.Index), Via: via,
		}
		if kind == Alloc {
			site.Bytes = uint64(e.N)
		}
		dst = append(dst, site)
	}
	return dst
}

// KindOf returns the kind of cost that a step of GHC's machine has, if it has one.
func KindOf(action stg.Action) (Kind, bool) {
	switch action {
	case stg.HeapCheck:
		return Alloc, true
	case stg.BuildThunk:
		return Thunk, true
	case stg.UnknownCall:
		return UnknownCall, true
	}
	return "", false
}
