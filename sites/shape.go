package sites

import (
	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/swift/demangle"
)

const (
	// shapeLevels is how deep helpers that call helpers are recognised. Each level sees
	// only the one below, so the answer does not depend on which is asked for first.
	shapeLevels = 3

	maxOutlinedSize  = 768
	maxAccessorSize  = 256
	maxAllocatorSize = 192
	maxMergedSize    = 2048
)

// roleOf tells what calling a function amounts to: by its name or, in a stripped
// file, by its shape.
func (f *Finder) roleOf(sym *symbol) role {
	if known := role(sym.role.Load()); known != undecided {
		return known
	}
	r := f.shapeOf(sym, shapeLevels-1)
	if r == ordinary && !sym.isNamed() && f.isMerged(sym) {
		r = helper
	}
	sym.role.Store(uint32(r))
	return r
}

func (f *Finder) shapeOf(sym *symbol, level int) role {
	if level < 0 {
		return sym.namedRole()
	}
	if known := role(sym.shapes[level].Load()); known != undecided {
		return known
	}
	r := sym.namedRole()
	if !sym.isNamed() && level > 0 {
		if below := f.shapeOf(sym, level-1); below != ordinary {
			sym.shapes[level].Store(uint32(below))
			return below
		}
	}
	isRecoveredInit := sym.named.Tree != nil && sym.entity().Kind == demangle.Function
	if !sym.IsImport() && (r == helper || r == accessor || r == allocator || !sym.isNamed() || isRecoveredInit) {
		r = f.confirm(sym, r, level)
	}
	sym.shapes[level].Store(uint32(r))
	return r
}

// confirm checks the role that a name suggests, or the lack of one, against the code.
func (f *Finder) confirm(sym *symbol, named role, level int) role {
	fn := f.bounds(sym)
	switch {
	case fn.Size == 0 || fn.Size > maxHelperSize:
		return ordinary
	case named == helper, named == accessor && fn.Size > maxAccessorSize:
		return named
	case named == accessor:
	case fn.Size > maxOutlinedSize, sym.isNamed() && fn.Size > maxAllocatorSize, !f.mayBeHelper(fn, level):
		return ordinary
	}
	c := f.survey(fn, level)
	switch {
	case named == accessor && c.calls > 0: // One that only returns an address costs next to nothing.
		return accessor
	case c.objects == 1 && c.others == 1 && c.calls == 2 && c.selfAllocated:
		return allocator
	case sym.isNamed() || c.others > 0 || c.objects > 0 || c.calls == 0:
		return ordinary
	case c.byName == c.calls && c.namesPassed:
		return runtimeEntry
	case c.lookups > 0 && c.lookups+c.passed == c.calls && fn.Size <= maxAccessorSize && (c.stores || c.namesPassed):
		return accessor
	case c.loops || c.passed > 0 && c.witnesses == 0 || c.lookups == c.calls:
		return ordinary
	case c.witnesses == 0 && c.retains > 0 && c.releases > 0 && !c.stores, c.usesSelf:
		return ordinary
	}
	return helper
}

// mayBeHelper rules out most functions by their direct calls, before any graph is built.
func (f *Finder) mayBeHelper(fn image.Function, level int) bool {
	allocates, calls := false, false
	for in := range code.All(f.image.Arch, code.Bytes(f.image, fn), fn.Address) {
		if in.Op != code.Call && in.Op != code.Jump && in.Op != code.Branch || in.IsDirect() && uint64(in.Target-fn.Address) < fn.Size {
			continue
		}
		if calls = true; !in.IsDirect() {
			continue
		}
		switch callee := f.directly(in.Target); {
		case callee.entry != nil:
			allocates = allocates || callee.entry.what == Object
		case !allocates && f.shapeOf(callee, level-1) == ordinary && !f.returnsAddress(callee):
			return false
		}
	}
	return calls
}

// A census counts what a small function does.
type census struct {
	calls, others              int
	retains, releases, objects int
	lookups, byName            int
	witnesses, passed          int // Calls of value witnesses, and of arguments.

	stores, loops, usesSelf bool
	namesPassed             bool // It looks up what its caller says.
	selfAllocated           bool // It allocates the class that it is given as self.
}

func (f *Finder) survey(fn image.Function, level int) (c census) {
	s := search{Finder: f}
	b := s.open(fn)
	defer b.close()
	for i := 0; i < len(b.Code) && c.others < 2; i++ {
		if !b.leaves(i) {
			continue
		}
		c.calls++
		call := b.At(i)
		c.loops = c.loops || call.LoopDepth() > 0
		target := call.Target()
		if callee := f.functionAt(target); callee != nil {
			f.count(&c, call, callee, level)
		} else if _, _, ok := f.valueWitnessOf(target); ok {
			c.witnesses++
		} else if target.Is(flow.Argument) && !call.Register(f.self).Is(flow.Argument) || f.isPassed(call, target) {
			c.passed++
		} else {
			c.others++
		}
	}
	written := false
	for i := 0; i < len(b.Code) && c.others == 0; i++ {
		in := &b.Code[i]
		c.stores = c.stores || in.Stores && b.At(i).Address().Op != flow.Stack
		c.usesSelf = c.usesSelf || !written && (in.HasMem && in.Mem.Base == f.self || in.Op == code.Move && in.Src == f.self)
		written = written || in.Writes.Has(f.self)
	}
	return c
}

func (f *Finder) count(c *census, call flow.Point, callee *symbol, level int) {
	switch f.shapeOf(callee, level-1) {
	case helper:
		return
	case accessor:
		c.lookups++
		return
	case runtimeEntry:
	default:
		if f.returnsAddress(callee) {
			c.calls--
		} else {
			c.others++
		}
		return
	}
	switch e := callee.description(); {
	case e.kind == Retain:
		c.retains++
	case e.kind == Release:
		c.releases++
	case e.kind == Metadata, e.kind == "" && e.returns == sameValue:
		c.lookups++
		if e.returns == typeOfName || e.returns == typeOfDescriptor {
			_, isFixed := f.pointee(f.input(call, e.from))
			c.namesPassed = c.namesPassed || !isFixed
		}
		if e.returns == typeOfName {
			c.byName++
		}
	case e.what == Object:
		class := f.input(call, e.metadata)
		c.objects, c.selfAllocated = c.objects+1, class.Is(flow.Argument) && class.Register() == f.self
	case e.what == Box || e.what == ExistentialBox || e.what == RawMemory && f.input(call, e.size).Op == flow.Load:
		if !isBuffer(call) {
			c.others++
		}
	default:
		c.others++
	}
}

// returnsAddress reports whether a function is the accessor of stored metadata.
func (f *Finder) returnsAddress(sym *symbol) bool {
	return !sym.IsImport() && sym.namedRole() == accessor
}

// isPassed reports whether target is a bare function that the caller gave. A closure
// would come with its context in the next argument.
func (f *Finder) isPassed(call flow.Point, target flow.Value) bool {
	addr, isLoaded := target.LoadedFrom()
	isArgument := target.Is(flow.Argument) || isLoaded && addr.Op == flow.Stack && addr.Offset >= 0
	return isArgument && !f.isClosure(target, call.Register(f.self)) && !f.input(call, inSelf).Is(flow.Result)
}

// isMerged recognises a merged function by the constants that were made its
// parameters: it calls a bare function that it is given, or looks up a given name.
func (f *Finder) isMerged(sym *symbol) bool {
	fn := f.bounds(sym)
	if fn.Size == 0 || fn.Size > maxMergedSize {
		return false
	}
	s := search{Finder: f}
	b := s.open(fn)
	defer b.close()
	for i := range b.Code {
		if !b.leaves(i) {
			continue
		}
		call := b.At(i)
		if !b.Code[i].IsDirect() {
			if f.isPassed(call, call.Target()) {
				return true
			}
		} else if callee := f.directly(b.Code[i].Target); f.shapeOf(callee, 0) == runtimeEntry {
			e := callee.description()
			if e.returns == typeOfCache && f.input(call, arg1).Is(flow.Argument) {
				return true
			}
			if e.what == Object && e.size != 0 {
				class := f.input(call, e.metadata)
				if class.Op == flow.Argument && class.Register() != f.self && f.input(call, e.size).Op != flow.Load {
					return true
				}
			}
		}
	}
	return false
}
