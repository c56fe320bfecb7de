package infer

import (
	"cmp"
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/ghc/zcode"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// A haskellSurvey finds where each module's procedures start and end.
type haskellSurvey struct {
	*stg.Code
	image *image.Image
	body  stg.Body
	// The runtime is linked last, and its procedures start here. Closures all over share some of them.
	runtime int
}

// A span says that a module's procedures start no later than first, and that they end no
// sooner than end. If all that is known is where its data lies, end may be less than first.
type span struct {
	owner      claim.Owner
	first, end int
	closed     bool // It ends in a constructor's table, which GHC emits last.
	stated     bool // Its module's closure is there, so the linker has not dropped such things.
}

func haskellCode(p *program.Program, table *program.Table) ([]claim.Claim, error) {
	compiled, err := p.STG()
	if compiled == nil {
		return nil, err
	}
	h := haskellSurvey{Code: compiled, image: p.Image, runtime: len(compiled.Procedures)}
	spans := h.namedSpans(table)
	if rts := p.Haskell().Runtime; rts != nil && !rts.Shared && len(spans) > 0 {
		h.runtime = spans[len(spans)-1].end
	}
	whose := h.divide(h.withClosures(spans, p.Haskell().Modules()))
	claims, owners := make([]claim.Claim, 0, len(whose)), owners{}
	for i, procedure := range h.Procedures {
		symbols := table.StartingAt(procedure.Address)
		if whose[i] == nil || hasSymbol(symbols) {
			continue
		}
		start := procedure.Address
		if t, ok := stg.TableAt(h.image, start); ok {
			start -= memory.Address(t.Size(h.image))
		}
		if i > 0 {
			start = max(start, h.Procedures[i-1].End())
		}
		claims = append(claims, claim.Claim{
			Address: start, Size: uint64(procedure.End() - start), Owner: owners.get(*whose[i]),
			Kind: claim.Code, Inferred: len(symbols) == 0,
		})
	}
	return claims, nil
}

// namedSpans returns what symbols and constructors say of each module, in order.
func (h *haskellSurvey) namedSpans(table *program.Table) (spans []*span) {
	var last *span
	var lastName zcode.Symbol
	for i, procedure := range h.Procedures {
		symbols := table.StartingAt(procedure.Address)
		if len(symbols) == 0 {
			continue
		}
		name, ok := symbols[0].Haskell()
		if !ok {
			continue
		}
		if !name.SameModule(lastName) {
			last, lastName = &span{owner: claim.Owner{Package: name.Package(), Module: name.Module()}, first: i}, name
			spans = append(spans, last)
		}
		last.end, last.closed = i+1, procedure.Type.IsConstructor()
	}
	return spans
}

// withClosures adds what the modules' own closures say. Static closures are in the order
// of their code, so those on either side show where in the code a module must be.
func (h *haskellSurvey) withClosures(spans []*span, modules []ghc.Module) []*span {
	byOwner := make(map[claim.Owner]*span, len(spans))
	for _, s := range spans {
		byOwner[s.owner] = s
	}
	end := 0
	for i, m := range modules {
		lowest, highest := memory.Address(0), ^memory.Address(0)
		if i > 0 {
			lowest = modules[i-1].Closure
		}
		if before, ok := h.nearestClosure(m.Closure, lowest, -memory.WordSize); ok {
			end = max(end, before+1)
		}
		if i+1 < len(modules) {
			highest = modules[i+1].Closure
		}
		owner := claim.Owner{Package: m.Package, Module: m.Name}
		s := byOwner[owner]
		if s == nil {
			s = &span{owner: owner, first: len(h.Procedures), end: end}
			spans = append(spans, s)
		}
		if after, ok := h.nearestClosure(m.Closure, highest, memory.WordSize); ok {
			s.first = min(s.first, after)
		}
		s.end, s.stated = max(s.end, end), true
		end = s.end
	}
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.end, b.end) })
	return spans
}

const mainPackage = "main"

// nearestClosure returns the procedure of the first static closure on the way to limit.
func (h *haskellSurvey) nearestClosure(from, limit memory.Address, step int64) (int, bool) {
	section := h.image.SectionAt(from)
	for at := from; section != nil && section.Contains(at) && at != limit; at = at.Add(step) {
		if i, ok := h.closureCode(at); ok {
			return i, true
		}
	}
	return 0, false
}

// closureCode returns the procedure of the static function or thunk at addr.
func (h *haskellSurvey) closureCode(addr memory.Address) (int, bool) {
	info, err := h.image.Pointer(addr)
	if err != nil || info.IsImport() {
		return 0, false
	}
	i, ok := h.StartingAt(info.Address)
	return i, ok && i < h.runtime && (h.Procedures[i].Type == infotable.FunStatic || h.Procedures[i].Type == infotable.ThunkStatic)
}

// divide returns the owner of each procedure, or nil.
func (h *haskellSurvey) divide(spans []*span) []*claim.Owner {
	whose := make([]*claim.Owner, len(h.Procedures))
	fill := func(start, end int, owner *claim.Owner) {
		for i := start; i < end; i++ {
			whose[i] = owner
		}
	}
	latest := make([]int, len(spans)+1) // Where each starts at the latest.
	latest[len(spans)] = h.runtime
	stated := 0
	for i, s := range slices.Backward(spans) {
		latest[i] = min(s.first, latest[i+1])
		if s.stated {
			stated++
		}
	}
	// Unless the linker kept whole modules, any gap may hide some that left no trace.
	allThere := stated >= len(spans)*9/10
	before := &span{owner: claim.Owner{Package: mainPackage}, closed: true}
	for i, s := range spans {
		first, last := before.end, max(before.end, latest[i])
		// The program's own modules are linked first, and whole.
		adjacent := allThere || s.stated && s.owner.Package == mainPackage
		if adjacent && before.closed {
			last = first
		} else if adjacent {
			first, last = h.border(first, last)
		}
		fill(before.end, first, &before.owner)
		if before.owner.Package == s.owner.Package {
			fill(first, last, &claim.Owner{Package: s.owner.Package})
		}
		fill(last, s.end, &s.owner)
		s.end = max(s.end, last)
		before = s
	}
	return whose
}

// border returns the range of places, from first to last, at which one module most likely
// gives way to the next. Within a module, GHC emits each procedure after those that it uses.
func (h *haskellSurvey) border(first, last int) (int, int) {
	const (
		reach       = 60      // Procedures. Longer references are as likely to be to an imported module.
		partsALocal = 1 << 20 // The cost of a place between a procedure and one that is local to it.
	)
	c := newCut(first, last)
	for i := first; i < min(last+reach, len(h.Procedures)); i++ {
		if h.Procedures[i].Local {
			c.charge(i, i+1, partsALocal)
		}
		h.Read(&h.body, h.Procedures[i])
		for j := range h.body.Instructions {
			if target, ok := h.target(&h.body.Instructions[j]); ok && first-reach <= target && target < i {
				c.charge(target, i, 1)
			}
		}
	}
	return c.cheapest()
}

// target returns the procedure that an instruction jumps to, or whose closure it mentions.
func (h *haskellSurvey) target(in *code.Instruction) (int, bool) {
	if in.IsDirect() {
		return h.StartingAt(in.Target)
	}
	if operand := stg.Operand(in); operand != 0 {
		return h.closureCode(operand &^ (memory.WordSize - 1))
	}
	return 0, false
}
