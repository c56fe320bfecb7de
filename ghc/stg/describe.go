package stg

import (
	"fmt"
	"strconv"

	"github.com/bonnet/bonnet/ghc/infotable"
	"github.com/bonnet/bonnet/memory"
)

// Describe says in a line what an info table holds, as in "THUNK_1_0: thunk, 1 pointer".
func Describe(r memory.Reader, t infotable.Table) string {
	text := t.Type.String() + ": " + Noun(r, t)
	switch {
	case t.Type.IsFrame():
		if frame, err := t.Frame(r); err == nil {
			var pointers uint64
			for i := range frame.Size {
				if frame.IsPointer(i) {
					pointers++
				}
			}
			text += payload(pointers, frame.Size-pointers)
		}
	case t.Type == infotable.ThunkSelector:
		text += fmt.Sprintf(" of field %d", t.Selected())
	case t.Type.IsConstructor():
		return text + fmt.Sprintf(", tag %d", t.Tag()) + payload(uint64(t.Pointers()), uint64(t.NonPointers()))
	case t.Type.IsFunction():
		if f, err := t.Function(r); err == nil {
			text += fmt.Sprintf(" of arity %d", f.Arity)
		}
		if t.Type == infotable.FunStatic { // What it counts is its SRT, not free variables.
			break
		}
		fallthrough
	default:
		text += payload(uint64(t.Pointers()), uint64(t.NonPointers()))
	}
	if srt := t.SRT(); srt != 0 {
		text += ", SRT at " + srt.String()
	}
	return text
}

// Noun says what has the table t: "thunk", "function" or "constructor GHC.Maybe.Just".
func Noun(r memory.Reader, t infotable.Table) string {
	switch {
	case t.Type.IsFrame():
		return "return frame"
	case t.Type == infotable.ThunkStatic:
		return "CAF"
	case t.Type == infotable.ThunkSelector:
		return "selector thunk"
	case t.Type.IsThunk():
		return "thunk"
	case t.Type.IsFunction():
		return "function"
	case t.Type.IsConstructor():
		if name, err := t.Constructor(r); err == nil {
			return "constructor " + name.String()
		}
		return "constructor"
	case t.Type.Valid():
		return "object of the runtime's"
	}
	return "code"
}

func payload(pointers, others uint64) (text string) {
	if pointers > 0 {
		text += ", " + plural(pointers, "pointer")
	}
	if others > 0 {
		text += ", " + plural(others, "other word")
	}
	return text
}

func plural(n uint64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatUint(n, 10) + " " + noun
}
