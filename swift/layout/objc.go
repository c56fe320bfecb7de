package layout

import (
	"fmt"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// ivarsField stands for all that a class in Objective-C adds to its isa, and follows that.
const (
	ivarsField = "(instance variables)"
	ivarsIndex = 1
)

// objcObject lays out an instance of a class that is written in Objective-C.
func (e *Engine) objcObject(t *demangle.Node, isa Field) *Layout {
	name := metadata.Unbound(t)
	l := record(t, Object, []Field{isa})
	if class := name.Child(1); class != nil && class.Text == "NSObject" {
		return l
	}
	// Swift lays its subclasses out after a bare isa, and the runtime slides their
	// fields along. That equals placing them afresh only after whole words.
	switch stored := e.storedLayout(name); {
	case stored == nil || stored.Size < word || stored.Size%word != 0:
		l.Unknown = fmt.Sprintf("%s is an Objective-C class, whose size is settled at run time", name)
	case stored.Size > word:
		l.place(Field{Name: ivarsField, Layout: plain(t, Opaque, stored.Size-word, word), Owner: t})
		l.Partial = fmt.Sprintf("Swift does not describe the instance variables of %s", name)
	}
	return l
}

// isSlid reports whether the runtime moves an object's fields from where the
// compiler put them.
func (l *Layout) isSlid() bool {
	return len(l.Fields) > ivarsIndex && l.Fields[ivarsIndex].Name == ivarsField
}
