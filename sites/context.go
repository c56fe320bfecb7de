package sites

import (
	"cmp"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// TargetHeapLocalVariableMetadata, which describes closure contexts and boxes, and
// the CaptureDescriptor that it points at.
const (
	heapLocalVariableKind = 0x400
	captureDescriptorAt   = 2 * word
	captureTypesAt        = 12
	captureBindingsAt     = 8
	maxCaptures           = 256
)

// A heapContext is what the metadata of a closure context or a box says.
type heapContext struct {
	holds     string // "" if it is not recorded.
	isClosure bool   // A box holds one value, and no generic arguments.
}

// contextAt returns the closure context or box whose metadata is at addr, or nil.
func (f *Finder) contextAt(addr memory.Address) *heapContext {
	if kind, err := memory.Uint64(f.image, addr); err != nil || kind != heapLocalVariableKind {
		return nil
	}
	return f.contexts.get(addr, func() *heapContext {
		p, err := f.image.Pointer(addr + captureDescriptorAt)
		if err != nil || p.IsNil() || p.IsImport() {
			return new(heapContext)
		}
		count, _ := memory.Uint32(f.image, p.Address) // What cannot be read holds nothing known.
		bindings, _ := memory.Uint32(f.image, p.Address+captureBindingsAt)
		var types []string
		for i := range int64(min(count, maxCaptures)) {
			if name, ok := f.relative(p.Address.Add(captureTypesAt + 4*i)); ok {
				types = append(types, cmp.Or(spell(f.typeNamedAt(name)), "_"))
			}
		}
		c := &heapContext{holds: strings.Join(types, ", "), isClosure: count != 1 || bindings > 0}
		if len(types) != 1 {
			c.holds = "(" + c.holds + ")"
		}
		return c
	})
}

// useOf tells what an allocation that holds one value is for, from what the code
// around it puts beside it: a function, or a type three words on. It is "" if
// there are signs of a closure, but no proof.
func (s *search) useOf(call flow.Point) Storage {
	const reach = 48
	g := call.Graph
	first, last := max(call.Index-reach, 0), min(call.Index+reach, len(g.Code))
	isIt := func(v flow.Value) bool {
		maker, ok := s.firstResult(s.unretained(v))
		return ok && maker == call
	}
	stores := storesIn(g, first, last)
	for _, it := range stores {
		if it.at.Index < call.Index || !isIt(it.value()) {
			continue
		}
		for _, other := range stores {
			switch {
			case other.address.Equal(it.address.Plus(-word)) && s.isFunction(other.value()):
				return ClosureContext
			case other.address.Equal(it.address.Plus(existentialTypeAt)) && s.factOf(other.value()).of == metatype:
				return ExistentialBox
			}
		}
	}
	use := Box
	for i := first; i < last; i++ {
		p, in := g.At(i), &g.Code[i]
		if in.Op == code.Address && in.Size == word && in.Mem.Index == code.NoReg && s.isFunction(p.Address()) {
			use = ""
		}
		registers := s.arguments
		if in.Op == code.Return {
			registers = s.results
		} else if in.Op != code.Call && in.Op != code.Jump {
			continue
		}
		for r := 1; r < len(registers) && i > call.Index; r++ {
			if isIt(p.Register(registers[r])) && s.isFunction(p.Register(registers[r-1])) {
				return ClosureContext
			}
		}
	}
	return use
}

// A store is one word that an instruction writes.
type store struct {
	at      flow.Point
	address flow.Value
	source  code.Reg
}

func (st store) value() flow.Value { return st.at.Register(st.source) }

func storesIn(g *flow.Graph, first, last int) (stores []store) {
	for i := first; i < last; i++ {
		if in := &g.Code[i]; in.Size == word && (in.Op == code.Store || in.Op == code.StorePair) {
			address := g.At(i).Address()
			if stores = append(stores, store{g.At(i), address, in.Src}); in.Op == code.StorePair {
				stores = append(stores, store{g.At(i), address.Plus(word), in.Src2})
			}
		}
	}
	return stores
}

// isFunction reports whether v is the address of a function, or of an async one's record.
func (f *Finder) isFunction(v flow.Value) bool {
	if v.Op != flow.Constant {
		return false
	}
	starts := func(addr memory.Address) bool {
		section := f.image.SectionAt(addr)
		return section != nil && section.Code && f.bounds(f.symbolAt(addr)).Size > 0
	}
	addr := memory.Address(v.Offset)
	if starts(addr) {
		return true
	}
	addr, ok := f.relative(addr)
	return ok && starts(addr)
}
