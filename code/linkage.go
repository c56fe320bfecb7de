package code

import (
	"strings"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Callee is where a call ends up: at an address in the image, or at an import.
type Callee struct {
	memory.Pointer
	// Selector is the string that a stub passes as the second argument, as Apple's
	// linker has its objc_msgSend$ stubs do.
	Selector string
}

// A Linkage sees through what the linker puts between a call and its callee. It is
// safe for concurrent use, and its answers borrow from the image.
type Linkage struct {
	image   *image.Image
	callees sync.Map // By the address that is called.
}

// NewLinkage returns the Linkage of img.
func NewLinkage(img *image.Image) *Linkage { return &Linkage{image: img} }

// Callee returns where a call to addr ends up, past PLT entries, stubs and veneers.
func (l *Linkage) Callee(addr memory.Address) Callee {
	if known, ok := l.callees.Load(addr); ok {
		return known.(Callee)
	}
	const maxHops = 4 // A veneer, a selector's stub and a plain one, and room to spare.
	callee := Callee{Pointer: l.Resolve(addr)}
	for hop := 0; hop < maxHops && !callee.IsImport(); hop++ {
		if !l.followStub(&callee) {
			break
		}
	}
	if send, selector, ok := strings.Cut(callee.Symbol, "$"); ok && send == "objc_msgSend" {
		callee.Symbol, callee.Selector = send, selector // An object file leaves the stub to the linker.
	}
	l.callees.Store(addr, callee)
	return callee
}

// Resolve returns what an address in an instruction stands for. That is itself,
// unless an object file has it stand for an import.
func (l *Linkage) Resolve(addr memory.Address) memory.Pointer {
	if imported, ok := l.image.ImportAt(addr); ok {
		return imported
	}
	return memory.Pointer{Address: addr}
}

// Slot returns the pointer at addr, if that is a slot of the GOT or is otherwise
// filled once and for all by the loader.
func (l *Linkage) Slot(addr memory.Address) (memory.Pointer, bool) {
	p, err := l.image.Pointer(addr)
	if err != nil || p.IsNil() {
		return memory.Pointer{}, false
	}
	section := l.image.SectionAt(addr)
	return p, p.IsImport() || section == nil && l.image.Kind == image.Object || section != nil && holdsSlots(section.Name)
}

// Target returns where a call, jump or branch ends up, if the instruction alone tells.
func (l *Linkage) Target(in *Instruction) (Callee, bool) {
	if in.IsDirect() {
		return l.Callee(in.Target), true
	}
	slot, ok := in.Absolute()
	if !ok || in.Op != Call && in.Op != Jump {
		return Callee{}, false
	}
	p, ok := l.Slot(slot)
	return Callee{Pointer: p}, ok
}

func holdsSlots(section string) bool {
	switch section {
	case ".got", ".got.plt", "__got", "__auth_got", "__auth_ptr", "__la_symbol_ptr", "__nl_symbol_ptr":
		return true
	}
	return false
}

func holdsStubs(section string) bool {
	switch section {
	case ".plt", ".plt.sec", ".plt.got", ".iplt", "__stubs", "__auth_stubs", "__objc_stubs", "__stub_helper":
		return true
	}
	return false
}

// followStub runs the code at callee, and moves callee on if all that it does is
// work out an address and jump there.
func (l *Linkage) followStub(callee *Callee) bool {
	const longestStub = 32
	img := l.image
	section := img.SectionAt(callee.Address)
	// Among real functions, only veneers are followed. They alone keep to x16 and x17.
	amongStubs := section == nil || holdsStubs(section.Name)
	if !amongStubs && img.Arch != image.ARM64 {
		return false
	}
	scratch, secondArgument := SetOf(X0+16, X0+17), X0+1
	if img.Arch == image.AMD64 {
		scratch, secondArgument = R11.Set(), RSI
	}
	if amongStubs && img.Format == image.MachO {
		scratch |= secondArgument.Set()
	}
	var values Constants
	for in := range All(img.Arch, Bytes(img, image.Function{Address: callee.Address, Size: longestStub}), callee.Address) {
		operand, known := values.Operand(in)
		switch {
		case in.Op == Nop:
		case in.Writes&^scratch != 0:
			return false
		case in.Op == Address && known:
			values.Step(in)
		case in.Op == Load && known && in.Dst == secondArgument:
			name, err := img.Pointer(operand)
			if err != nil {
				return false
			}
			callee.Selector, _ = memory.CString(img, name.Address) // Without it, the call is a plain send.
		case (in.Op == Load || in.Op == Jump) && known:
			// No stub loads its destination and then goes elsewhere.
			p, err := img.Pointer(operand)
			if err != nil || p.IsNil() || !amongStubs && !l.jumpsTo(in.Next(), in.Dst) {
				return false
			}
			callee.Pointer = p
			return true
		case in.Op == Jump:
			target, ok := values.Value(in.Src)
			if in.IsDirect() {
				target, ok = uint64(in.Target), callee.Selector != ""
			}
			if ok {
				callee.Address = memory.Address(target)
			}
			return ok
		default:
			return false
		}
	}
	return false
}

// jumpsTo reports whether the arm64 instruction at addr is a jump to a register.
func (l *Linkage) jumpsTo(addr memory.Address, r Reg) bool {
	for in := range All(image.ARM64, Bytes(l.image, image.Function{Address: addr, Size: arm64Len}), addr) {
		return in.Op == Jump && in.Src == r
	}
	return false
}
