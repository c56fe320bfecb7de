package image

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

// A FrameBase says from which register a function's caller is found.
type FrameBase uint8

// The bases.
const (
	UnknownBase  FrameBase = iota // An expression, or another register.
	StackPointer                  // rsp
	FramePointer                  // rbp
	Outermost                     // There is no caller.
)

// A Frame says how to find the caller of x86-64 code. The caller's stack pointer
// is Base plus Size, and the return address is the word below that.
type Frame struct {
	Base FrameBase
	Size int64
	// SavedFP is how far below the caller's stack pointer its rbp is kept: 0 if it
	// is still in the register, and negative if it cannot be found.
	SavedFP int64
}

// Call frame instructions, from section 6.4.2 of DWARF 5. The first three hold an
// operand in their low six bits.
const (
	cfaAdvance, cfaOffset, cfaRestore, cfaOperand = 0x40, 0x80, 0xc0, 0x3f

	cfaNop, cfaAdvance1, cfaAdvance2, cfaAdvance4                  = 0x00, 0x02, 0x03, 0x04
	cfaOffsetExtended, cfaRestoreExtended, cfaUndefined            = 0x05, 0x06, 0x07
	cfaSameValue, cfaRegister, cfaRemember, cfaRecall              = 0x08, 0x09, 0x0a, 0x0b
	cfaDefine, cfaDefineRegister, cfaDefineOffset                  = 0x0c, 0x0d, 0x0e
	cfaDefineExpression, cfaExpression, cfaOffsetSigned            = 0x0f, 0x10, 0x11
	cfaDefineSigned, cfaDefineOffsetSigned                         = 0x12, 0x13
	cfaValue, cfaValueSigned, cfaValueExpression, cfaArgumentsSize = 0x14, 0x15, 0x16, 0x2e
)

// DWARF's register numbers, from the System V ABI for x86-64.
const dwarfRBP, dwarfRSP, dwarfReturn = 6, 7, 16

// Frames visits each run of code for which .eh_frame gives one [Frame], in the
// file's order. The image must be ELF for x86-64.
func (img *Image) Frames(visit func(Function, Frame)) error {
	f, ok := img.tables.(*elfFile)
	if !ok || img.Arch != AMD64 {
		return errors.New("frames are read from ELF for x86-64 alone")
	}
	return memory.Guard(func() error {
		err := eachFrame(f.frames(), func(function Function, common *commonEntry, c cursor) {
			if common.augmented {
				c.take(c.uleb())
			}
			m := frameMachine{commonEntry: common, rest: function, visit: visit}
			m.run(cursor{rest: common.prologue})
			m.initial = m.state
			m.run(c)
			m.advance(m.rest.Size)
		})
		if err != nil {
			return fmt.Errorf(".eh_frame is damaged: %w", err)
		}
		return nil
	})
}

type frameState struct {
	Frame
	outermost bool
}

// A frameMachine runs the instructions of one frame description entry.
type frameMachine struct {
	*commonEntry
	rest           Function // What has not been visited yet.
	state, initial frameState
	remembered     []frameState
	visit          func(Function, Frame)
}

func (m *frameMachine) advance(n uint64) {
	if n = min(n, m.rest.Size); n == 0 {
		return
	}
	frame := m.state.Frame
	if m.state.outermost {
		frame = Frame{Base: Outermost}
	}
	m.visit(Function{m.rest.Address, n}, frame)
	m.rest = Function{m.rest.Address + memory.Address(n), m.rest.Size - n}
}

func (m *frameMachine) save(register uint64, below int64) {
	if register == dwarfRBP {
		m.state.SavedFP = below
	}
}

func (m *frameMachine) base(register uint64) {
	switch register {
	case dwarfRSP:
		m.state.Base = StackPointer
	case dwarfRBP:
		m.state.Base = FramePointer
	default:
		m.state.Base = UnknownBase
	}
}

func (m *frameMachine) run(c cursor) {
	for c.more() {
		m.step(&c)
	}
	if c.failed {
		m.state = frameState{}
	}
}

func (m *frameMachine) step(c *cursor) {
	const lost = -1
	op := c.byte()
	operand := uint64(op & cfaOperand)
	if op > cfaOperand {
		op &^= cfaOperand
	}
	switch op {
	case cfaNop:
	case cfaAdvance:
		m.advance(operand * m.codeUnit)
	case cfaAdvance1, cfaAdvance2, cfaAdvance4:
		m.advance(c.uint(1<<(op-cfaAdvance1)) * m.codeUnit)
	case cfaOffset:
		m.save(operand, -int64(c.uleb())*m.dataUnit)
	case cfaOffsetExtended:
		m.save(c.uleb(), -int64(c.uleb())*m.dataUnit)
	case cfaOffsetSigned:
		m.save(c.uleb(), -c.sleb()*m.dataUnit)
	case cfaRestore:
		m.save(operand, m.initial.SavedFP)
	case cfaRestoreExtended:
		m.save(c.uleb(), m.initial.SavedFP)
	case cfaSameValue:
		m.save(c.uleb(), 0)
	case cfaUndefined:
		register := c.uleb()
		m.save(register, lost)
		m.state.outermost = m.state.outermost || register == dwarfReturn
	case cfaRegister, cfaValue, cfaValueSigned:
		m.save(c.uleb(), lost)
		c.uleb()
	case cfaExpression, cfaValueExpression:
		m.save(c.uleb(), lost)
		c.take(c.uleb())
	case cfaRemember:
		m.remembered = append(m.remembered, m.state)
	case cfaRecall:
		if last := len(m.remembered) - 1; last < 0 {
			c.fail()
		} else {
			m.state, m.remembered = m.remembered[last], m.remembered[:last]
		}
	case cfaDefine:
		m.base(c.uleb())
		m.state.Size = int64(c.uleb())
	case cfaDefineSigned:
		m.base(c.uleb())
		m.state.Size = c.sleb() * m.dataUnit
	case cfaDefineRegister:
		m.base(c.uleb())
	case cfaDefineOffset:
		m.state.Size = int64(c.uleb())
	case cfaDefineOffsetSigned:
		m.state.Size = c.sleb() * m.dataUnit
	case cfaDefineExpression:
		m.state.Base = UnknownBase
		c.take(c.uleb())
	case cfaArgumentsSize:
		c.uleb()
	default:
		c.fail()
	}
}
