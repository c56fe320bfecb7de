package asm

import (
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
)

// nameTarget puts a label or a name in place of a direct target's address.
func (w *worker) nameTarget(out *Instruction, in *code.Instruction) {
	var name string
	if i, ok := w.localTarget(in); ok {
		name, out.Target = w.label(i), in.Target
	} else {
		callee := w.program.Linkage().Callee(in.Target)
		if name = w.calleeName(callee); !callee.IsImport() {
			out.Target = callee.Address
		}
	}
	out.Operands = strings.TrimSuffix(out.Operands, in.Target.String()) + name
}

// calleeName names a callee, or else gives its address.
func (w *worker) calleeName(callee code.Callee) string {
	name := w.name(callee.Pointer)
	switch {
	case name == "":
		return callee.Address.String()
	case callee.Selector != "":
		return name + "$" + callee.Selector
	}
	return name
}

// name returns the symbol that p points into, with any offset, or "" if there is none.
func (w *worker) name(p memory.Pointer) string {
	return w.names.get(p, func() string {
		symbol, offset := w.program.Own(image.Symbol{Name: p.Symbol}), int64(p.Address)
		if !p.IsImport() {
			symbols := w.table.Containing(p.Address)
			if len(symbols) == 0 {
				return w.localName(p.Address)
			}
			symbol, offset = symbols[0], int64(p.Address-symbols[0].Address)
		}
		switch name := w.mention(symbol); {
		case offset > 0:
			return name + " + " + strconv.FormatInt(offset, 10)
		case offset < 0:
			return name + " - " + strconv.FormatInt(-offset, 10)
		default:
			return name
		}
	})
}

// mention spells a name as the query wants those within a function.
func (w *worker) mention(s program.Symbol) string {
	text, tree := w.speller.Append(nil, s)
	if w.query.Brief && tree != nil {
		if brief, err := (demangle.Options{Simplified: true}).Append(nil, tree); err == nil {
			text = brief
		}
	}
	// Every instruction could mention one huge name.
	const maxMention = 4 << 10
	if len(text) > maxMention {
		return strings.ToValidUTF8(string(text[:maxMention]), "") + "..."
	}
	return memory.String(text)
}

func (w *worker) spell(s program.Symbol) string {
	text, _ := w.speller.Append(nil, s)
	return memory.String(text)
}
