package image

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/memory"
)

func (f *machOFile) readFixups() fixups {
	f.searchBudget = budgetFor(clip(f.Data, uint64(f.dyld.Exports.Offset), uint64(f.dyld.Exports.Size)))
	if f.chained.Size > 0 {
		return f.readChains()
	}
	table := &fixupTable{}
	// A weak bind only offers to replace a pointer, so the others override it.
	for _, stream := range []struct {
		name    string
		opcodes fileRange
		library int64
		lazy    bool
	}{
		{"the list of weak binds", f.dyld.WeakBinds, libraryWeakLookup, false},
		{"the list of binds", f.dyld.Binds, librarySelf, false},
		{"the list of lazy binds", f.dyld.LazyBinds, librarySelf, true},
	} {
		b := binder{file: f, table: table, library: stream.library, lazy: stream.lazy}
		if err := b.run(f.linkEdit(stream.name, stream.opcodes)); err != nil {
			f.problemf("%s is damaged: %w", stream.name, err)
		}
	}
	return table.finish()
}

// Library ordinals above 0 count dependencies. These and the others below it
// name searches that reach the image itself.
const (
	librarySelf       = 0
	libraryWeakLookup = -3
)

// bindTarget returns what a symbol from the given library stands for.
func (f *machOFile) bindTarget(name string, library int64) memory.Pointer {
	if library <= librarySelf {
		if offset, ok := f.exports().find(name, &f.searchBudget); ok {
			return memory.Pointer{Address: f.Base + memory.Address(offset)}
		}
		if f.searchBudget < 0 {
			f.problemf("the exports trie is damaged: searching it takes far too long")
		}
	}
	return memory.Pointer{Symbol: sourceName(name)}
}

// The bind opcodes of <mach-o/loader.h>. The low four bits are an operand.
const (
	bindOperandMask = 0x0f

	bindDone              = 0x00
	bindSetLibrary        = 0x10
	bindSetLibraryULEB    = 0x20
	bindSetSpecialLibrary = 0x30
	bindSetSymbol         = 0x40
	bindSetType           = 0x50
	bindSetAddend         = 0x60
	bindSetAddress        = 0x70
	bindAdvance           = 0x80
	bindOnce              = 0x90
	bindAndAdvance        = 0xa0
	bindAndAdvanceWords   = 0xb0
	bindRepeatedly        = 0xc0
	bindThreaded          = 0xd0

	threadedBeginTargets = 0
	threadedApply        = 1
)

// A binder runs one stream of bind opcodes.
type binder struct {
	file  *machOFile
	table *fixupTable
	lazy  bool // Each bind ends in bindDone.

	name    string
	library int64
	addend  int64
	addr    memory.Address
	target  *fixup // What name and library stand for, once it is needed.

	// Early arm64e files list their targets, then thread chains through the data.
	threaded bool
	targets  []fixup
}

func (b *binder) run(opcodes []byte) (err error) {
	c := cursor{rest: opcodes}
	for c.more() && err == nil {
		opcode := c.byte()
		operand := uint64(opcode & bindOperandMask)
		switch opcode &^ bindOperandMask {
		case bindDone:
			if !b.lazy {
				return nil
			}
		case bindSetLibrary:
			b.library, b.target = int64(operand), nil
		case bindSetLibraryULEB:
			b.library, b.target = int64(c.uleb()), nil
		case bindSetSpecialLibrary:
			b.library, b.target = min(signExtend(operand, 4), librarySelf), nil
		case bindSetSymbol:
			b.name, b.target = c.cstring(), nil
		case bindSetType: // 64-bit code binds nothing but pointers.
		case bindSetAddend:
			b.addend = c.sleb()
		case bindSetAddress:
			if operand >= uint64(len(b.file.Segments)) {
				return fmt.Errorf("it names segment %d of %d", operand, len(b.file.Segments))
			}
			b.addr = b.file.Segments[operand].Address + memory.Address(c.uleb())
		case bindAdvance:
			b.addr += memory.Address(c.uleb())
		case bindOnce:
			err = b.bind(1, 0)
		case bindAndAdvance:
			err = b.bind(1, c.uleb())
		case bindAndAdvanceWords:
			err = b.bind(1, operand*memory.WordSize)
		case bindRepeatedly:
			err = b.bind(c.uleb(), c.uleb())
		case bindThreaded:
			err = b.thread(operand, &c)
		default:
			return fmt.Errorf("opcode %#x is unknown", opcode)
		}
	}
	if c.failed {
		return errors.New("it ends in the middle of an opcode")
	}
	return err
}

// bind binds count pointers, with gap bytes after each.
func (b *binder) bind(count, gap uint64) error {
	if b.name == "" {
		return errors.New("a bind has no symbol")
	}
	if b.target == nil {
		target := b.file.bindTarget(b.name, b.library)
		b.target = &fixup{value: target.Address}
		if target.IsImport() {
			b.target.symbol = b.table.addImport(target.Symbol)
		}
	}
	bound := fixup{value: b.target.value.Add(b.addend), symbol: b.target.symbol}
	if b.threaded {
		b.targets = append(b.targets, bound)
		return nil
	}
	for range count {
		bound.at = b.addr
		if err := b.add(bound); err != nil {
			return err
		}
		b.addr += memory.Address(gap + memory.WordSize)
	}
	return nil
}

func (b *binder) add(f fixup) error {
	if b.table.len() > len(b.file.Data)/memory.WordSize {
		return errors.New("it binds more pointers than the file has room for")
	}
	if _, err := b.file.View(f.at); err != nil {
		return err
	}
	b.table.add(f)
	return nil
}

func (b *binder) thread(operation uint64, c *cursor) error {
	switch operation {
	case threadedBeginTargets:
		c.uleb() // Their number.
		b.threaded, b.targets = true, nil
		return nil
	case threadedApply:
		return b.applyThread()
	}
	return fmt.Errorf("threaded opcode %d is unknown", operation)
}

func (b *binder) applyThread() error {
	format := pointerFormats[formatARM64E]
	for addr := b.addr; ; {
		word, err := memory.Uint64(b.file, addr)
		if err != nil {
			return err
		}
		link := format.decode(word, b.file.Base)
		f := fixup{at: addr, value: link.value}
		if link.bind {
			if link.ordinal >= uint64(len(b.targets)) {
				return link.missingImport(addr, len(b.targets))
			}
			f.value += b.targets[link.ordinal].value
			f.symbol = b.targets[link.ordinal].symbol
		}
		if err := b.add(f); err != nil || format.next(word) == 0 {
			return err
		}
		addr += memory.Address(format.next(word))
	}
}
