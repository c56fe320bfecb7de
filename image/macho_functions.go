package image

import (
	"slices"

	"github.com/bonnet/bonnet/memory"
)

// readFunctions decodes LC_FUNCTION_STARTS: the distance of each function from
// the one before, ending in 0.
func (f *machOFile) readFunctions() (functions []Function) {
	if f.Kind == Object {
		return f.objectFunctions()
	}
	c := cursor{rest: f.linkEdit("the list of function starts", f.functions)}
	for addr := f.Base; c.more(); {
		distance := c.uleb()
		if distance == 0 {
			break
		}
		if addr+memory.Address(distance) < addr {
			c.fail()
			break
		}
		addr += memory.Address(distance)
		functions = f.appendFunction(functions, addr)
	}
	if c.failed {
		f.problemf("the list of function starts is damaged")
	}
	return functions
}

// appendFunction ends the last function at addr, and starts one that lasts to
// the end of its section.
func (f *machOFile) appendFunction(functions []Function, addr memory.Address) []Function {
	if n := len(functions); n > 0 {
		functions[n-1].Size = min(functions[n-1].Size, uint64(addr-functions[n-1].Address))
	}
	if section := f.SectionAt(addr); section != nil {
		functions = append(functions, Function{addr, section.Size - uint64(addr-section.Address)})
	}
	return functions
}

// objectFunctions takes each symbol in code to start a function, as the linker
// does when it writes LC_FUNCTION_STARTS.
func (f *machOFile) objectFunctions() (functions []Function) {
	var starts []memory.Address
	for _, symbol := range f.readSymbols() {
		if symbol.Code {
			starts = append(starts, symbol.Address)
		}
	}
	slices.Sort(starts)
	for _, start := range slices.Compact(starts) {
		functions = f.appendFunction(functions, start)
	}
	return functions
}
