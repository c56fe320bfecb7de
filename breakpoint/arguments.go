package breakpoint

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/internal/swift/mirror"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/source"
	"github.com/bonnet/bonnet/value"
)

// An Argument is one of a call's, as it was on entry.
type Argument struct {
	Name string `json:"name"` // its label, or else its number
	Type string `json:"type"`

	// Value is a literal, or an object's address. It is nil for what lay in memory,
	// which is not kept.
	Value *string `json:"value"`
}

// planArguments finds l's signature, and tells its point which arguments are Strings.
func (s *Set) planArguments(l *location) bool {
	l.signature, l.unread = s.target.Signature(l.functions[0], "")
	if errors.Is(l.unread, remote.ErrNoSignature) {
		l.unread = errors.New("it is not a Swift function, so its name does not give their types")
	}
	if l.unread != nil {
		return false
	}
	texts := l.point.textIndexes[:0]
	for _, param := range l.signature.Params {
		if first, ok := stringRegister(&param); ok && len(texts) < maxTexts {
			texts = append(texts, first+1)
		}
	}
	return true
}

func isString(v *convention.Value) bool { return source.StdlibName(v.Layout.Type) == "String" }

// stringRegister returns the first register of a String that is passed in two.
func stringRegister(v *convention.Value) (byte, bool) {
	if !isString(v) || v.IsIndirect || len(v.Parts) != 2 || v.Parts[1].Bank != convention.Integer {
		return 0, false
	}
	return byte(v.Parts[0].Index), true
}

func (s *Set) arguments(l *location, c *keptCall) []Argument {
	registers := convention.Registers{Integer: c.integer, Float: c.floating, Context: c.context, Stack: c.stack[:]}
	params, texts := l.signature.Params, c.text[:]
	// Whether a value type's self is passed by address is not in the name.
	if self := l.signature.Self; self != nil && !l.signature.MayMutate {
		params = append(slices.Clip(params), *self)
	}
	arguments := make([]Argument, len(params))
	for i := range params {
		param := &params[i]
		arguments[i] = Argument{Name: strings.Clone(param.Name), Type: param.Layout.Type.String()}
		if param.IsIndirect || slices.ContainsFunc(param.Parts, func(p convention.Part) bool {
			return p.Bank == convention.Stack && p.Index >= stackWords
		}) {
			continue
		}
		var text []byte
		if _, ok := stringRegister(param); ok && len(texts) > 0 && i < len(l.signature.Params) {
			text, texts = texts[0][:], texts[1:]
		}
		if spelled := s.spell(param, param.Load(&registers), text); spelled != "" {
			arguments[i].Value = &spelled
		}
	}
	return arguments
}

// spell returns a value from its registers alone, or "". Text is what was kept of a String.
func (s *Set) spell(v *convention.Value, data, text []byte) string {
	l := v.Layout
	if source.StdlibName(l.Type) == "Optional" && l.Retains == 1 && l.Size == memory.WordSize && l.Enum != nil {
		if i, ok := l.Case(data); ok && l.Enum.Cases[i].Payload == nil {
			return "nil"
		}
		l = l.Enum.Cases[0].Payload
	}
	switch {
	case isString(v):
		return s.spellString(live.DecodeString(data), text)
	case l.Kind == layout.Reference:
		return memory.Address(binary.LittleEndian.Uint64(data)).String()
	case l.IsTrivial:
		return oneLine(mirror.New(s.target.Runtime, value.Limits{}).Read(v.Name, mirror.Detached(l, data)))
	}
	return ""
}

func (s *Set) spellString(str live.String, kept []byte) string {
	if str.Form == live.Small {
		text, _ := s.target.Runtime.Text(str, str.Count) // it is in the value itself
		return strconv.Quote(string(text))
	}
	text := kept[:min(str.Count, uint64(len(kept)))]
	if !slices.ContainsFunc(text, func(b byte) bool { return b != 0 }) {
		return "" // the stub found no text to copy
	}
	if uint64(len(text)) < str.Count {
		return strconv.Quote(strings.ToValidUTF8(string(text), "")) + "..."
	}
	return strconv.Quote(string(text))
}

func oneLine(v *value.Value) string {
	text := ""
	if v.Value != nil {
		text = *v.Value
	}
	if len(v.Children) == 0 {
		return text
	}
	parts := make([]string, len(v.Children))
	for i, child := range v.Children {
		parts[i] = child.Name + ": " + cmp.Or(oneLine(child), "?")
	}
	return text + "(" + strings.Join(parts, ", ") + ")"
}
