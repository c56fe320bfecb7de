package inspect

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/mirror"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// previewWidth is how many characters a preview has at most, before its dots.
const previewWidth = 120

var previewLimits = value.Limits{Depth: 3, Elements: 8, Text: 64, Values: 96}

// Preview returns the object at addr on one short line, at a cost that does not depend
// on what it holds. Memory of no known type is given as its first words.
func (in *Inspector) Preview(addr memory.Address) string {
	var text string
	switch v := in.outline(addr); {
	case v == nil || v.Unknown != "" && len(v.Children) == 0:
		text = in.firstWords(addr)
	case in.rt == nil:
		text, _ = v.HaskellLine(previewWidth)
	default:
		text, _ = v.SwiftLine(previewWidth)
	}
	if len(text) > previewWidth {
		if short := fmt.Sprintf("%.*s", previewWidth, text); len(short) < len(text) {
			return short + "..."
		}
	}
	return text
}

// outline returns as much of the object at addr as a preview needs, or nil if there is none.
func (in *Inspector) outline(addr memory.Address) (v *value.Value) {
	if in.rt == nil {
		if r, err := in.Read(Options{Expression: addr.String(), Limits: previewLimits}); err == nil {
			v = r.Value
		}
		return v
	}
	m, reused := in.previewers.Get().(*mirror.Mirror)
	if !reused {
		m = mirror.New(in.rt, previewLimits)
	}
	_ = memory.Guard(func() error { // after any error, v is nil
		_, err := in.rt.ObjectType(addr)
		if err == nil {
			v = m.Outline(addr)
			in.previewers.Put(m)
		}
		return err
	})
	return v
}

func (in *Inspector) firstWords(addr memory.Address) string {
	opts := Options{Expression: addr.String(), Raw: true, Limits: previewLimits}
	opts.Limits.Values = 1
	r, err := in.Read(opts)
	if err != nil {
		return "<unreadable: " + err.Error() + ">"
	}
	var words []string
	for _, w := range r.Blocks[0].Words {
		words = append(words, w.Bits.String())
	}
	return "<words " + strings.Join(words, " ") + ">"
}
