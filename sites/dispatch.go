package sites

import (
	"cmp"

	"github.com/bonnet/bonnet/internal/flow"
	"github.com/bonnet/bonnet/memory"
)

const word = memory.WordSize

func unknownCall() Site { return Site{Kind: UnknownCall, Text: "indirect call"} }

// indirect describes a call whose callee is not one known function. The kind is ""
// if it is no dynamic call after all.
func (s *search) indirect(call flow.Point) Site {
	target := call.Target()
	site := s.dispatch(call, target)
	if site.Kind != UnknownCall && site.Kind != "" && s.isForeign() && site.Text != blockCall {
		return s.virtualCall(call, target)
	}
	return site
}

// isForeign reports whether the function has a name that is not Swift's. Swift's
// registers mean nothing there.
func (s *search) isForeign() bool {
	name := s.root.named.Name
	return len(name) > 2 && (name[:2] == "_Z" || name[1] == '[' || name[:2] == "_R")
}

func (s *search) dispatch(call flow.Point, target flow.Value) Site {
	if !s.enter() {
		return unknownCall()
	}
	defer s.leave()
	record, isAsync := asyncRecord(target)
	if isAsync {
		target = record
	}
	if target.Is(flow.Merge) {
		return s.mergedDispatch(call, target)
	}
	if t, slot, ok := s.valueWitnessOf(target); ok {
		return s.valueWitness(t, slot)
	}
	if maker, ok := s.firstResult(target); ok && s.isResume(call, maker) {
		return Site{Kind: ClosureCall, Text: "resumes a coroutine accessor"}
	}
	self := call.Register(s.self)
	slot, isLoaded := target.LoadedFrom()
	if isLoaded && !isAsync && s.isAsyncReturn(call, slot) {
		return Site{}
	}
	if s.isClosure(target, self) {
		return closureCall()
	}
	if isLoaded {
		if site, ok := s.tableCall(call, slot, self); ok {
			return site
		}
	}
	if isAsync || s.hasContext(call, target, self) {
		return closureCall()
	}
	return s.virtualCall(call, target)
}

// mergedDispatch describes a call that several paths share, each with its own target.
func (s *search) mergedDispatch(call flow.Point, target flow.Value) Site {
	var agreed Site
	known := 0
	for _, choice := range target.Operands() {
		if _, ok := s.pointee(choice); ok || choice.Is(flow.Constant) {
			known++
			continue
		}
		switch site := s.dispatch(call, choice); {
		case site.Kind == UnknownCall:
			agreed = cmp.Or(agreed, site)
		case agreed.Kind == "" || agreed.Kind == UnknownCall:
			if agreed = site; site.Kind == "" {
				return site
			}
		case site.Kind != agreed.Kind:
			return unknownCall()
		case site != agreed:
			agreed = Site{Kind: site.Kind, Text: kindText(site.Kind)}
		}
	}
	if agreed.Kind == "" || agreed.Kind == UnknownCall {
		if self := call.Register(s.self); self.Is(flow.Merge) && s.setsSelf(call) {
			return closureCall()
		} else if known == len(target.Operands()) {
			return Site{Kind: UnknownCall, Text: "indirect call of one of several known functions"}
		}
		return unknownCall()
	}
	return agreed
}

func kindText(kind Kind) string {
	switch kind {
	case VTableCall:
		return "vtable call"
	case WitnessCall:
		return "witness call"
	case ValueWitness:
		return "value witness call"
	}
	return closureCall().Text
}
