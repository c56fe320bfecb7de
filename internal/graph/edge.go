package graph

import (
	"strconv"
	"strings"
	"sync"
)

// Kind says how a reference holds its target.
type Kind uint8

// The kinds of reference.
const (
	// Strong owns its target for certain: where references are counted, it stands for exactly one count.
	Strong Kind = iota
	// Conservative may own its target: a word of unknown type, or an unmanaged pointer.
	Conservative
	// Weak does not own its target: weak or unowned.
	Weak
	// Stale is what [Link] makes of a conservative reference when strong ones explain its target's whole count.
	Stale
)

// Holds reports whether a reference of this kind keeps its target alive, or may.
func (k Kind) Holds() bool { return k <= Conservative }

// An Edge is a reference from one object to another.
type Edge struct {
	To   Object
	bits uint32 // the label, above the kind
}

const (
	kindBits = 2
	kindMask = 1<<kindBits - 1
)

// Kind returns how the edge holds its target.
func (e Edge) Kind() Kind { return Kind(e.bits & kindMask) }

// Label returns where in its object the edge lies.
func (e Edge) Label() Label { return Label(e.bits >> kindBits) }

// A Row collects the edges that leave one object.
type Row struct{ edges []Edge }

// Add records an edge. One to None is dropped, so the result of [Objects.At] needs no check.
func (r *Row) Add(to Object, label Label, kind Kind) {
	if to != None {
		r.edges = append(r.edges, Edge{to, uint32(label)<<kindBits | uint32(kind)})
	}
}

// A Label says where in an object a reference lies: a name from [Labels], an [Element], a [Field] or an [Offset].
// The zero value says nothing.
type Label uint32

// A label has 30 bits: its form, above a number.
const (
	numberMask  Label = 1<<28 - 1 // as a number, one too large to keep
	elementForm Label = 1 << 28
	offsetForm  Label = 2 << 28
	fieldForm   Label = 3 << 28
)

// Element labels an element of an array. It prints as [3].
func Element(index uint64) Label { return elementForm | Label(min(index, uint64(numberMask))) }

// Field labels a field that has a number for a name. It prints as .1.
func Field(number uint64) Label { return fieldForm | Label(min(number, uint64(numberMask))) }

// Offset labels a word that has no name by its offset in bytes. It prints as +24.
func Offset(bytes uint64) Label { return offsetForm | Label(min(bytes, uint64(numberMask))) }

// Named reports whether the label is a name.
func (l Label) Named() bool { return l != 0 && l <= numberMask }

// General returns the label without its number, so that like paths compare equal.
func (l Label) General() Label {
	if l > numberMask {
		return l | numberMask
	}
	return l
}

// Labels interns the names of fields. The zero value is ready, and is safe for concurrent use.
type Labels struct {
	mutex  sync.Mutex
	names  []namedField
	byName map[namedField]Label
}

type namedField struct {
	name      string
	isClosure bool
}

// Intern returns the label for a name. It takes a lock, so call it for each type and not for each object.
func (t *Labels) Intern(name string) Label { return t.intern(namedField{name, false}) }

// InternClosure is Intern for a field that holds a closure, whose edge may lead straight to what that captured.
func (t *Labels) InternClosure(name string) Label { return t.intern(namedField{name, true}) }

func (t *Labels) intern(f namedField) Label {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	label, ok := t.byName[f]
	if !ok && f.name != "" && len(t.names) < int(numberMask) {
		if t.byName == nil {
			t.byName = map[namedField]Label{}
		}
		f.name = strings.Clone(f.name) // it may be borrowed from the target
		t.names = append(t.names, f)
		label = Label(len(t.names))
		t.byName[f] = label
	}
	return label
}

// IsClosure reports whether a label is from [Labels.InternClosure].
func (t *Labels) IsClosure(l Label) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return l.Named() && t.names[l-1].isClosure
}

// Name returns a label as text.
func (t *Labels) Name(l Label) string {
	if l.Named() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		return t.names[l-1].name
	}
	number := "*"
	if n := l & numberMask; n != numberMask {
		number = strconv.Itoa(int(n))
	}
	switch l &^ numberMask {
	case elementForm:
		return "[" + number + "]"
	case fieldForm:
		return "." + number
	case offsetForm:
		return "+" + number
	}
	return ""
}
