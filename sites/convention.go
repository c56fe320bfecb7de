package sites

import (
	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/flow"
)

// A convention holds the registers of swiftlang/swift's docs/ABI/CallConvSummary.rst.
type convention struct {
	arguments    []code.Reg
	results      []code.Reg
	self         code.Reg // Also a closure's context.
	asyncContext code.Reg
}

func conventionOf(arch image.Arch) convention {
	if arch == image.ARM64 {
		const x = code.X0
		arguments := []code.Reg{x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7}
		return convention{arguments: arguments, results: arguments[:4], self: x + 20, asyncContext: x + 22}
	}
	return convention{
		arguments: []code.Reg{code.RDI, code.RSI, code.RDX, code.RCX, code.R8, code.R9},
		results:   []code.Reg{code.RAX, code.RDX, code.RCX, code.R8},
		self:      code.R13, asyncContext: code.R14,
	}
}

// input returns one of the inputs of a call.
func (c *convention) input(call flow.Point, o operand) flow.Value {
	switch i := int(o) - 1; {
	case o == inSelf:
		return call.Register(c.self)
	case i < 0:
		return flow.Value{}
	case i < len(c.arguments):
		return call.Register(c.arguments[i])
	default:
		return call.StackArgument(i - len(c.arguments))
	}
}

// firstResult returns the call whose first result v is.
func (c *convention) firstResult(v flow.Value) (call flow.Point, ok bool) {
	if v.Is(flow.Result) && v.Register() == c.results[0] {
		return v.Origin(), true
	}
	return call, false
}
