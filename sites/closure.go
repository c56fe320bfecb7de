package sites

import (
	"slices"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/internal/flow"
)

const (
	resumeOffset = 1 * word // of the caller's continuation, in an async context
	invokeOffset = 2 * word // of a block's function
)

const blockCall = "block call"

func closureCall() Site { return Site{Kind: ClosureCall, Text: "closure call"} }

// isResume reports whether call continues the coroutine that maker began. Both take its buffer.
func (s *search) isResume(call, maker flow.Point) bool {
	buffer := s.input(call, arg1)
	return (buffer.Op == flow.Stack || s.input(call, arg2).Op == flow.Constant) && buffer.MayBe(s.input(maker, arg1))
}

// isAsyncReturn recognises the tail jump with which an async function returns: to
// the continuation in the context that it passes on.
func (s *search) isAsyncReturn(call flow.Point, slot flow.Value) bool {
	if slot.Offset != resumeOffset || call.Instruction().Op != code.Jump || slot.Op == flow.Stack {
		return false
	}
	return call.Register(s.asyncContext).MayBe(slot.Base())
}

// isClosure reports whether function and context are the two words of one value.
func (c *convention) isClosure(function, context flow.Value) bool {
	if context.Is(flow.Merge) {
		return slices.ContainsFunc(context.Operands(), func(v flow.Value) bool { return c.isClosure(function, v) })
	}
	follows := func(registers []code.Reg) bool {
		i := slices.Index(registers, function.Register())
		return i >= 0 && i+1 < len(registers) && registers[i+1] == context.Register()
	}
	first, _ := function.LoadedFrom()
	second, isLoaded := context.LoadedFrom()
	switch {
	case function.Is(flow.Argument) && context.Is(flow.Argument):
		return follows(c.arguments)
	case function.Is(flow.Argument):
		return isLoaded && second.Op == flow.Stack && function.Register() == c.arguments[len(c.arguments)-1]
	case function.Is(flow.Result) && context.Is(flow.Result):
		return function.Origin() == context.Origin() && follows(c.results)
	}
	return isLoaded && first.Plus(word).Equal(second)
}

// hasContext recognises a closure whose words cannot be traced to one value: a
// function that is in no table, called just after a context was put in place.
func (s *search) hasContext(call flow.Point, target, self flow.Value) bool {
	return (target.Is(flow.Result) || target.Is(flow.Unknown)) && self.Op != flow.Argument && self.Op != flow.Stack && s.setsSelf(call)
}

// maxSetup is the most instructions that are taken to prepare one call.
const maxSetup = 24

// setsSelf reports whether the register for self is written just before a call.
func (s *search) setsSelf(call flow.Point) bool {
	for i := call.Index - 1; i >= max(call.Index-maxSetup, 0); i-- {
		if in := &call.Graph.Code[i]; in.Op == code.Call || in.Ends() {
			break
		} else if in.Writes.Has(s.self) {
			return true
		}
	}
	return false
}

func (s *search) isBlock(first, table flow.Value) bool {
	if call, ok := s.firstResult(first); ok && !first.Equal(table) {
		if callee := s.calleeOf(call); callee != nil && callee.entry != nil && callee.entry.returns == sameValue {
			first = s.input(call, callee.entry.from)
		}
	}
	return first.MayBe(table)
}
