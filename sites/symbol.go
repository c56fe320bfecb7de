package sites

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
)

// A role is what calling a function amounts to.
type role uint32

const (
	undecided     role = iota
	ordinary           // nothing: its costs are its own
	runtimeEntry       // what the table of entry points says
	helper             // the costs inside it
	accessor           // a lookup of metadata or of a witness table
	allocator          // an object of its class
	dispatchThunk      // a dynamic call
	bridging
)

// A symbol is a function or a datum that code refers to, named or not.
type symbol struct {
	code.Callee
	named program.Symbol
	entry *entry
	// isShared says that the linker gave one address to several, so the name may be another's.
	isShared bool

	role   atomic.Uint32
	shapes [shapeLevels]atomic.Uint32
	// sites holds a helper's, if they are the same for every caller.
	sites atomic.Pointer[[]Site]
	// returned is what the function returns, if that is the same for every caller.
	returned atomic.Pointer[fact]

	parse, spell sync.Once
	tree         *demangle.Node
	display      string
}

func (f *Finder) symbolAt(addr memory.Address) *symbol {
	return f.symbols.get(addr, func() *symbol {
		sym := &symbol{Callee: code.Callee{Pointer: memory.Pointer{Address: addr}}}
		const maxAliases = 64
		aliases, hasSwift, firstSwift := f.table.StartingAt(addr), false, ""
		for i, alias := range aliases[:min(len(aliases), maxAliases)] {
			isSwift := alias.Tree != nil || demangle.IsMangled(alias.Name)
			if sym.entry == nil {
				if sym.entry = entryNamed(alias.Name); sym.entry != nil || i == 0 || isSwift && !hasSwift {
					sym.named = alias
				}
			}
			if isSwift && hasSwift {
				sym.isShared = sym.isShared || !areTwins(firstSwift, alias.Name)
			} else if isSwift {
				hasSwift, firstSwift = true, alias.Name
			}
		}
		return sym
	})
}

// areTwins reports whether two names are of one specialisation, made both with and
// without the mark that lets other modules inline it.
func areTwins(a, b string) bool {
	const plain, serialised = "Tg5", "Tgq5"
	if len(a) > len(b) {
		a, b = b, a
	}
	stem, ok := strings.CutSuffix(a, plain)
	return ok && b == stem+serialised
}

func (f *Finder) symbolOf(callee code.Callee) *symbol {
	if !callee.IsImport() {
		return f.symbolAt(callee.Address)
	}
	known, ok := f.imports.Load(callee)
	if !ok {
		sym := &symbol{Callee: callee, entry: entryNamed(callee.Symbol)}
		sym.named.Name = callee.Symbol
		known, _ = f.imports.LoadOrStore(callee, sym)
	}
	return known.(*symbol)
}

// pointee returns what v points at, if it is a constant or comes from the GOT.
func (f *Finder) pointee(v flow.Value) (memory.Pointer, bool) {
	if v.Op == flow.Constant {
		return f.linkage.Resolve(memory.Address(v.Offset)), v.Offset != 0
	}
	if slot, ok := v.Base().LoadedFrom(); ok && slot.Op == flow.Constant {
		p, ok := f.linkage.Slot(memory.Address(slot.Offset))
		p.Address = p.Address.Add(v.Offset)
		return p, ok
	}
	return memory.Pointer{}, false
}

// functionAt returns the function that v is known to point at, or nil.
func (f *Finder) functionAt(v flow.Value) *symbol {
	p, ok := f.pointee(v)
	switch {
	case !ok:
		return nil
	case p.IsImport() && v.Op != flow.Constant:
		return f.symbolOf(code.Callee{Pointer: p})
	case v.Op == flow.Constant:
		return f.directly(memory.Address(v.Offset))
	}
	return f.directly(p.Address)
}

// directly returns where a call to addr ends up.
func (f *Finder) directly(addr memory.Address) *symbol {
	return f.callees.get(addr, func() *symbol { return f.symbolOf(f.linkage.Callee(addr)) })
}

// bounds returns the code of a function of this image. Its size is 0 if there is none.
func (f *Finder) bounds(sym *symbol) image.Function {
	if sym.IsImport() {
		return image.Function{}
	}
	if fn, ok := f.table.Function(sym.Address); ok && fn.Address == sym.Address {
		return fn
	}
	if sym.named.Size > 0 {
		return image.Function{Address: sym.Address, Size: sym.named.Size}
	}
	// Functions that never unwind may have no record, even in .eh_frame.
	all, _ := f.program.Functions() // Without them, no more helpers are found.
	if i, ok := slices.BinarySearchFunc(all, sym.Address, func(fn image.Function, addr memory.Address) int {
		return cmp.Compare(fn.Address, addr)
	}); ok {
		return all[i]
	}
	return image.Function{}
}

func (sym *symbol) isNamed() bool { return sym.named.Name != "" || sym.named.Tree != nil }

// demanglers are never reset. They pack the trees that symbols keep, where a new one
// for each would leave most of its memory unused.
var demanglers = sync.Pool{New: func() any { return new(demangle.Demangler) }}

// global returns the tree of a Swift name, or nil.
func (sym *symbol) global() *demangle.Node {
	sym.parse.Do(func() {
		if sym.tree = sym.named.Tree; sym.tree == nil && demangle.IsMangled(sym.named.Name) {
			d := demanglers.Get().(*demangle.Demangler)
			defer demanglers.Put(d)
			sym.tree, _ = d.Parse(sym.named.Name) // A name that does not parse says nothing.
		}
	})
	return sym.tree
}

// entity returns what a Swift name stands for, unless it is a merged function, a
// specialisation or another variant of that. It is never nil.
func (sym *symbol) entity() *demangle.Node {
	if g := sym.global(); g != nil && (len(g.Children) == 1 || g.Child(1) != nil && g.Child(1).Kind == demangle.Suffix) {
		return g.Child(0)
	}
	return &demangle.Node{}
}

func (sym *symbol) String() string {
	sym.spell.Do(func() {
		if sym.display = sym.named.String(); !sym.isNamed() {
			sym.display = "the helper at " + sym.Address.String()
		}
	})
	return sym.display
}

// mangled returns the name without the number that tells private copies apart.
func (sym *symbol) mangled() string {
	name, _, _ := strings.Cut(sym.named.Name, ".")
	return name
}

// namedRole tells a role from the end of a name, as most need not be parsed.
func (sym *symbol) namedRole() role {
	name := sym.mangled()
	base, isMerged := strings.CutSuffix(name, "Tm")
	switch {
	case sym.entry != nil:
		return runtimeEntry
	case sym.named.Tree != nil:
		if sym.entity().Kind == demangle.TypeMetadataAccessFunction {
			return accessor
		}
		return ordinary
	case name == "__swift_instantiateGenericMetadata", name == "__swift_instantiateCanonicalPrespecializedGenericMetadata":
		return accessor
	case strings.HasPrefix(name, "__swift_"), strings.HasPrefix(name, machineOutlined),
		isMerged && (strings.HasPrefix(name, "objectdestroy") || strings.HasPrefix(name, "block_")):
		return helper
	case !demangle.IsMangled(name):
		return ordinary
	case hasSuffix(base, "Ma", "Mb", "Wl", "Wb", "WT"): // Of metadata, and of witness tables.
		return accessor
	case isMerged, len(base) > 4 && (base[len(base)-3:len(base)-1] == "WO" || strings.HasSuffix(base, "_") && sym.isOutlined()):
		return helper
	case strings.HasSuffix(name, "Tj"):
		return dispatchThunk
	case strings.HasSuffix(name, "fC") && sym.entity().Kind == demangle.Allocator && isClass(declarer(sym.entity())):
		return allocator
	case strings.Contains(name, "ridge") && bridgeText(sym.entity()) != "": // Bridge or bridge.
		return bridging
	}
	return ordinary
}

// machineOutlined starts the names of the fragments that LLVM shares at -Osize.
const machineOutlined = "OUTLINED_FUNCTION_"

// isOutlined recognises the outlined helpers whose names end in an index.
func (sym *symbol) isOutlined() bool {
	const longestEnding = 24
	name := sym.mangled()
	if ending := name[max(len(name)-longestEnding, 0):]; !strings.Contains(ending, "Te") && !strings.Contains(ending, "WO") {
		return false
	}
	first := sym.global().Child(0)
	return first != nil && (first.Kind == demangle.OutlinedBridgedMethod || first.Kind == demangle.OutlinedEnumTagStore ||
		first.Kind == demangle.OutlinedEnumProjectDataForLoad)
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
