package asm

import (
	"fmt"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/sites"
)

// procedureAt returns the index of the Haskell procedure that starts at addr.
func (l *Listing) procedureAt(addr memory.Address) (int, bool) {
	if l.haskell == nil {
		return 0, false
	}
	return l.haskell.StartingAt(addr)
}

// chooseLocals adds the code of the closures that f builds.
func (l *Listing) chooseLocals(f image.Function) {
	if i, ok := l.procedureAt(f.Address); ok {
		for _, local := range l.haskell.Locals(i) {
			l.chosen = append(l.chosen, choice{Function: local.Function})
		}
	}
}

// localName names the code of a local closure after its owner, as in "thunk 2 in Main.f".
func (w *worker) localName(addr memory.Address) string {
	i, ok := w.procedureAt(addr)
	if !ok || !w.haskell.Procedures[i].Local {
		return ""
	}
	owner := w.haskell.Owner(i)
	at := w.haskell.Procedures[owner].Address
	name := "the function at " + at.String()
	if symbols := w.table.StartingAt(at); len(symbols) > 0 {
		name = w.spell(symbols[0])
	}
	table, _ := stg.TableAt(w.image, addr)
	return fmt.Sprintf("%s %d in %s", stg.Noun(w.image, table), len(w.haskell.Locals(owner))-(owner-i)+1, name)
}

// annotateHaskell puts a procedure's instructions in the terms of the STG machine.
func (w *worker) annotateHaskell(out []Instruction) {
	for _, table := range w.body.Tables {
		if i, ok := w.indexOf(table.Info); ok {
			out[i].InfoTable = stg.Describe(w.image, table)
		}
	}
	for i := range out {
		in := &w.decoded[i]
		if !in.IsDirect() {
			out[i].Operands = stg.NameRegisters(in, out[i].Operands)
		}
		if r := w.haskellReference(stg.Operand(in)); r != nil {
			out[i].Reference = r
		}
	}
	for _, e := range w.body.Events {
		if kind, costs := sites.KindOf(e.Action); costs {
			cost := Cost{Kind: string(kind), Text: w.haskell.Explain(e), LoopDepth: w.haskell.LoopDepth(&w.body, e.Index)}
			out[e.Index].Costs = append(out[e.Index].Costs, cost)
		} else {
			out[e.Index].Remark = w.haskell.Explain(e)
		}
	}
}

// haskellReference describes an info pointer, a static closure or a string at addr.
// Code that is not position-independent has those as plain numbers.
func (w *worker) haskellReference(addr memory.Address) *Reference {
	section := w.image.SectionAt(addr)
	if addr == 0 || section == nil {
		return nil
	}
	if table, ok := stg.TableAt(w.image, addr); ok {
		text := w.name(memory.Pointer{Address: addr})
		if i, local := w.indexOf(addr); local && i > 0 {
			text = "returns to " + w.label(i)
		} else if text == "" || table.Type.IsConstructor() {
			text = stg.Noun(w.image, table)
		}
		return &Reference{Kind: InfoPointer, Text: text, Address: addr}
	}
	if section.Code {
		return nil
	}
	tag := addr % memory.WordSize
	if header, err := w.image.Pointer(addr - tag); err == nil {
		if table, ok := stg.TableAt(w.image, header.Address); ok || header.IsImport() {
			text := w.name(memory.Pointer{Address: addr - tag})
			switch {
			case len(w.table.StartingAt(addr-tag)) > 0:
			case header.IsImport():
				text = "static closure with " + w.name(header)
			default:
				text = "static " + stg.Noun(w.image, table)
			}
			if tag != 0 {
				text += fmt.Sprintf(", tagged %d", uint64(tag))
			}
			return &Reference{Kind: Closure, Text: text, Address: addr - tag}
		}
	}
	if literal := w.stringAt(addr); literal != nil && literal.Text != "" && section.Name == ".rodata" {
		return literal
	}
	return nil
}
