package value

import (
	"strconv"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

// A Walk keeps one report within its limits, and opens each object once.
type Walk struct {
	Limits Limits

	values, text int                     // what the report still has room for
	isOpen       map[memory.Address]bool // the objects met so far; true while inside one
}

// NewWalk returns a Walk that has read nothing.
func NewWalk(limits Limits) Walk {
	return Walk{Limits: limits, values: limits.Budget(), text: MaxText, isOpen: map[memory.Address]bool{}}
}

// Start forgets the objects met so far, and returns the depth to read a root to.
func (w *Walk) Start() (depth int) {
	clear(w.isOpen)
	return Within(w.Limits.Depth, MaxDepth)
}

// Expand gives v as many of its count parts as the limits allow, depth being how
// many levels are left. The parts are those of the object at identity, if that is not 0.
func (w *Walk) Expand(v *Value, identity memory.Address, count uint64, depth int, part func(i uint64) *Value) {
	w.values--
	if identity != 0 && count > 0 {
		if isOpen, seen := w.isOpen[identity]; seen {
			v.Cycle, v.Repeated = isOpen, !isOpen
			return
		}
		if depth > 0 {
			w.isOpen[identity] = true
			defer func() { w.isOpen[identity] = false }()
		}
	}
	shown := count
	if v.Kind == List || v.Kind == Map {
		shown = min(shown, w.Limits.Words())
	}
	for i := uint64(0); i < shown && depth > 0 && w.values > 0; i++ {
		child := part(i)
		v.Children = append(v.Children, child)
		// A false count runs off the end of memory, and all after that is the same.
		if child.Kind == "" && child.Error != "" && v.Kind == List {
			break
		}
	}
	v.Omitted += count - uint64(len(v.Children))
}

// Forget lets an object be opened again, as suits one whose identity means nothing.
func (w *Walk) Forget(identity memory.Address) {
	if !w.isOpen[identity] {
		delete(w.isOpen, identity)
	}
}

// RoomFor returns how many of n bytes of text the limits allow, and counts them as used.
func (w *Walk) RoomFor(n uint64) uint64 {
	n = min(n, uint64(Within(w.Limits.Text, w.text)))
	w.text -= int(n)
	return n
}

// Glance calls read with room for so many bytes of each text, at no cost to the report.
func (w *Walk) Glance(text int, read func()) {
	defer func(saved Walk) { *w = saved }(*w)
	w.Limits.Text = text
	read()
}

// IndexName names an element of a List.
func IndexName(i uint64) string { return "[" + strconv.FormatUint(i, 10) + "]" }

// WholeRunes drops a last character that a limit has cut in two.
func WholeRunes(text []byte) []byte {
	for i := len(text) - 1; i >= max(len(text)-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return text[:i]
		}
	}
	return text
}
