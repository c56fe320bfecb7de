package sites

import (
	"cmp"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

// Limits on following helpers and values from one function. Real code stays below them.
const (
	maxHelperSize = 64 << 10
	maxNesting    = 12
	baseBudget    = 1 << 16 // instructions and sites of helpers, and values that are looked into
	budgetPerByte = 64
)

// A search finds the sites of one function.
type search struct {
	*Finder
	root     *symbol // The function whose arguments the values speak of.
	passed   map[code.Reg]fact
	budget   int
	nesting  int
	cutShort bool // A limit was reached, so what was found must not be kept for others.
}

// enter reports whether the search may go one level deeper. If so, leave follows.
func (s *search) enter() bool {
	if s.budget--; s.budget < 0 || s.nesting >= maxNesting {
		s.cutShort = true
		return false
	}
	s.nesting++
	return true
}

func (s *search) leave() { s.nesting-- }

func (s *search) appendSites(sites []Site, b *body) []Site {
	for i := range b.Code {
		if !b.leaves(i) {
			continue
		}
		call, first := b.At(i), len(sites)
		if callee := s.calleeOf(call); callee != nil {
			sites = s.appendDirect(sites, call, callee)
		} else if site := s.indirect(call); site.Kind != "" {
			sites = append(sites, site)
		}
		for j := first; j < len(sites); j++ {
			sites[j].Address = b.Code[i].Address
			sites[j].LoopDepth += call.LoopDepth()
		}
	}
	return sites
}

// calleeOf returns the one function that a call reaches, or nil.
func (s *search) calleeOf(call flow.Point) *symbol {
	if in := call.Instruction(); in.IsDirect() {
		return s.directly(in.Target)
	}
	target := call.Target()
	if record, isAsync := asyncRecord(target); isAsync {
		return s.asyncFunction(record, target)
	}
	return s.functionAt(target)
}

// asyncRecord returns the address of the async function pointer that v is worked
// out from: a record that starts with the distance to the code.
func asyncRecord(v flow.Value) (flow.Value, bool) {
	for _, term := range [...]flow.Value{v, v.Operand(0), v.Operand(1)} {
		if term.Op == flow.Load && term.Width() == 4 && (v.Op == flow.Sum || term.Equal(v)) {
			return term.Operand(0), true
		}
	}
	return v, false
}

func (s *search) asyncFunction(record, target flow.Value) *symbol {
	p, ok := s.pointee(record)
	if !ok || target.Op != flow.Sum && target.Offset != record.Offset {
		return nil
	}
	if p.IsImport() {
		const recordSuffix = "Tu"
		p.Symbol = p.Symbol[:max(len(p.Symbol)-len(recordSuffix), 1)]
		return s.symbolOf(code.Callee{Pointer: p})
	}
	if addr, ok := s.relative(p.Address); ok {
		return s.directly(addr)
	}
	return nil
}

// relative follows the 32-bit relative pointer at addr.
func (f *Finder) relative(addr memory.Address) (memory.Address, bool) {
	offset, err := memory.Uint32(f.image, addr)
	return addr.Add(int64(int32(offset))), err == nil && offset != 0
}

func (s *search) appendDirect(sites []Site, call flow.Point, callee *symbol) []Site {
	var site Site
	switch s.roleOf(callee) {
	case helper:
		return s.appendHelper(sites, call, callee)
	case runtimeEntry:
		site = s.runtimeCall(call, callee)
	case accessor:
		site = s.lookup(s.resultOf(call, callee), lookupText)
	case allocator:
		site = s.allocatingInit(call, callee)
	case dispatchThunk:
		site = s.thunkCall(callee)
	case bridging:
		site = Site{Kind: Bridge, Text: bridgeText(callee.entity()), Type: spell(declarer(callee.entity()))}
	}
	if site.Kind == "" {
		return sites
	}
	site.Callee = callee.named.Name
	return append(sites, site)
}

func (s *search) appendHelper(sites []Site, call flow.Point, callee *symbol) []Site {
	// A merged function may be recursive, and its sites count once.
	for outer := call; outer.Graph != nil; outer = outer.Graph.Caller {
		if outer.Graph.Code[0].Address == callee.Address {
			s.cutShort = s.cutShort || outer.Graph != call.Graph
			return sites
		}
	}
	if known := callee.sites.Load(); known != nil {
		if s.budget -= len(*known); s.budget < 0 {
			s.cutShort = true
			return sites
		}
		return append(sites, *known...)
	}
	if !s.enter() {
		return sites
	}
	defer s.leave()
	b, first := s.open(s.bounds(callee)), len(sites)
	defer b.close()
	b.Caller = call
	sites = s.appendSites(sites, b)
	for i := first; i < len(sites); i++ {
		sites[i].Via = callee.String()
	}
	if !b.UsedArguments && !s.cutShort {
		callee.sites.Store(new(append([]Site(nil), sites[first:]...)))
	}
	return sites
}

func (s *search) runtimeCall(call flow.Point, callee *symbol) Site {
	e := callee.description()
	site := Site{Kind: e.kind, Text: e.text}
	switch e.kind {
	case Alloc:
		return s.allocation(call, callee)
	case Metadata:
		return s.lookup(s.resultOf(call, callee), e.text)
	case ObjCSend:
		if site.Member = callee.Selector; site.Member == "" {
			site.Member = s.selector(s.input(call, arg2))
		}
		site.Text += " " + cmp.Or(site.Member, "an Objective-C message")
	case Cast:
		if e.metadata != 0 {
			site.Type = spell(s.factOf(s.input(call, e.metadata)).only(metatype, descriptor))
			site.Text += " " + cmp.Or(site.Type, "a type that is known only at run time")
		}
	}
	return site
}

// description returns what the table says of an entry point. The only one that is
// recognised without its name is the cache of mangled names.
func (sym *symbol) description() *entry {
	if sym.entry != nil {
		return sym.entry
	}
	return entryNamed("__swift_instantiateConcreteTypeFromMangledName")
}

func (s *search) lookup(found fact, text string) Site {
	site := Site{Kind: Metadata, Text: text}
	switch found.of {
	case metatype:
		site.Type = spell(found.t)
		site.Text = "looks up the metadata of " + site.Type
	case witnessTable:
		site.Type = spell(found.t)
		site.Text = tableText + " for " + site.Type
	}
	return site
}

// selector returns the name that v points at, if it was loaded from a selector reference.
func (s *search) selector(v flow.Value) string {
	if slot, ok := v.LoadedFrom(); ok && slot.Op == flow.Constant {
		addr := memory.Address(slot.Offset)
		if section := s.image.SectionAt(addr); section != nil && section.Name == "__objc_selrefs" {
			p, _ := s.image.Pointer(addr)
			name, _ := memory.CString(s.image, p.Address) // A selector that cannot be read is unknown.
			return name
		}
	}
	return ""
}
