package sites

import (
	"slices"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A Finder finds the sites of one program. It is safe for concurrent use; each
// goroutine runs under memory.Guard.
type Finder struct {
	convention
	program *program.Program
	image   *image.Image
	table   *program.Table
	linkage *code.Linkage
	haskell *stg.Code // nil unless GHC built the program.

	symbols  cache[*symbol] // By their own address.
	callees  cache[*symbol] // By an address that is called.
	contexts cache[*heapContext]
	types    cache[fact] // By the address of a mangled name.
	imports  sync.Map    // From code.Callee to *symbol.
	called   func() map[memory.Address]bool
	blind    func() string
}

// NewFinder returns a Finder for p, which must outlive it.
func NewFinder(p *program.Program) (*Finder, error) {
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	f := &Finder{convention: conventionOf(p.Image.Arch), program: p, image: p.Image, table: table, linkage: p.Linkage()}
	f.called, f.blind = sync.OnceValue(f.findCalled), sync.OnceValue(f.whyBlind)
	f.haskell, err = p.STG()
	return f, err
}

// Sites returns the sites of fn by address, with those of the helpers that it calls.
func (f *Finder) Sites(fn image.Function) []Site { return f.AppendSites(nil, fn) }

// AppendSites appends the [Finder.Sites] of fn to dst.
func (f *Finder) AppendSites(dst []Site, fn image.Function) []Site {
	if f.haskell != nil {
		return f.appendHaskell(dst, fn)
	}
	size := int(min(fn.Size, uint64(len(f.image.Data))))
	s := search{Finder: f, root: f.symbolAt(fn.Address), budget: baseBudget + budgetPerByte*size}
	body := s.open(fn)
	defer body.close()
	return s.appendSites(dst, body)
}

// IsHelper reports whether fn is a helper that the compiler made, whose cost is
// given to its callers: an outlined or merged function, a dispatch thunk, a metadata
// accessor, a bare allocating initialiser, a function that grows an array or a local
// closure of Haskell's. A sum over a program leaves those out.
func (f *Finder) IsHelper(fn image.Function) bool {
	if f.haskell != nil {
		i, ok := f.haskell.StartingAt(fn.Address)
		return ok && f.haskell.Procedures[i].Local
	}
	sym := f.symbolAt(fn.Address)
	// What is only ever reached through a table has no caller to take its cost.
	if !sym.isNamed() && !f.called()[fn.Address] {
		return false
	}
	switch role := f.roleOf(sym); {
	case role == ordinary || role == bridging:
		return false
	case role == runtimeEntry:
		return sym.entry == nil || sym.entry.returns == typeOfCache || sym.entry == &arrayGrowth
	case role == allocator:
		return f.called()[fn.Address]
	}
	return true
}

// IsAllocator reports whether a call to addr is itself a site of [Alloc].
func (f *Finder) IsAllocator(addr memory.Address) bool {
	e := f.directly(addr).entry
	return e != nil && e.kind == Alloc
}

// Blind says why calls to the runtime cannot be identified, so that only
// indirect calls are found. It is "" if they can.
func (f *Finder) Blind() string { return f.blind() }

func (f *Finder) whyBlind() string {
	if why := f.program.WhyNoSTG(); why != "" {
		return why
	}
	img := f.image
	isSwift := func(s *image.Section) bool { return strings.Contains(s.Name, "swift5_") }
	isRuntime := func(d image.Dependency) bool { return strings.Contains(d.Name, "libswiftCore") }
	if img.Kind == image.Object || !slices.ContainsFunc(img.Sections, isSwift) || slices.ContainsFunc(img.Dependencies, isRuntime) {
		return ""
	}
	const needed = "swift_release"
	imports, _ := img.Imports() // The image reports its own damage.
	if slices.ContainsFunc(imports, func(i image.Import) bool { return strings.HasPrefix(i.Name, "swift_") }) ||
		slices.ContainsFunc(f.table.Symbols, func(s program.Symbol) bool { return s.Name == needed }) {
		return ""
	}
	return "the Swift runtime is linked in statically and its symbols are stripped, so calls to it cannot be identified"
}
