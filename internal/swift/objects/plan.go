package objects

import (
	"github.com/bonnet/bonnet/internal/graph"
	"github.com/bonnet/bonnet/internal/swift/live"
	"github.com/bonnet/bonnet/swift/layout"
)

// A plan lists the places in a value that may refer to objects.
type plan struct {
	steps []step
	size  uint64 // the bytes that it accounts for
}

type step struct {
	action action
	label  graph.Label // 0 if the value is itself the reference
	offset uint64
	size   uint64
	choice *choice // of an enum or an existential
	slice  *sliceKind
}

type action uint8

const (
	followStrong action = iota
	followBridged
	followWeak
	followUnowned
	guess // take each word for a possible address
	openEnum
	openExistential
	noteSlice
)

// A choice is a value whose bytes say which plan applies. Those are made when first
// needed, as enums inside enums multiply.
type choice struct {
	layout *layout.Layout
	path   path
	cases  []*plan
	types  map[*live.Type]*plan
}

// A path names a place in a value by the fields and cases that lead to it.
type path struct {
	text string
	// sealed says that it has entered a struct of Swift's libraries, whose fields mean nothing to a user.
	sealed bool
	// inClosure says that it has entered a closure, whose context -O replaces with a sole captured object.
	inClosure bool
}

func (p path) then(name string) path {
	switch {
	case p.sealed:
	case p.text == "":
		p.text = name
	default:
		p.text += "." + name
	}
	return p
}

// A planner compiles layouts, for one goroutine.
type planner struct {
	labels *graph.Labels
	plans  map[planKey]*plan
}

type planKey struct {
	layout *layout.Layout
	path   path
}

func (p *planner) plan(l *layout.Layout, at path) *plan {
	key := planKey{l, at}
	made := p.plans[key]
	if made == nil {
		made = &plan{}
		if l.IsKnown() {
			made.size = l.Size
			p.value(made, l, 0, at)
		} else if l.Kind == layout.Object {
			made.size = p.fields(made, l, 0, at)
		}
		p.plans[key] = made
	}
	return made
}

// maxSteps bounds a plan. The rest of a larger value is guessed at.
const maxSteps = 1 << 12

var referenceActions = [...]struct {
	ownership layout.Ownership
	action    action
}{{layout.Strong, followStrong}, {layout.Bridged, followBridged}, {layout.Weak, followWeak}, {layout.Unowned, followUnowned}}

// value adds the steps for a value of known size.
func (p *planner) value(to *plan, l *layout.Layout, offset uint64, at path) {
	if l.Size < word {
		return
	}
	add := func(s step) {
		s.offset, s.size, s.label = offset, l.Size, p.labels.Intern(at.text)
		if at.inClosure {
			s.label = p.labels.InternClosure(at.text)
		}
		to.steps = append(to.steps, s)
	}
	name := libraryName(l)
	if kind := sliceKindOf(name, l); kind != nil {
		add(step{action: noteSlice, slice: kind})
	}
	at.inClosure = at.inClosure || l.Kind == layout.Function
	at.sealed = at.sealed || name != "" && l.Kind == layout.Struct || at.inClosure

	switch {
	case name == "Double":
	case name == "String" && l.Size == live.StringSize:
		offset += word
		to.steps = append(to.steps, step{action: followBridged, label: p.labels.Intern(at.text), offset: offset, size: word})
	case l.Kind == layout.Reference:
		s := step{action: guess}
		for _, r := range referenceActions {
			if r.ownership == l.Ownership {
				s.action = r.action
			}
		}
		add(s)
	case l.Kind == layout.Metatype:
	case len(to.steps) > maxSteps:
		add(step{action: guess})
	case l.Kind == layout.Enum && l.Enum != nil && l.Partial == "":
		if only := soleReference(l); only != nil {
			p.value(to, only, offset, casePath(l, 0, at))
		} else {
			add(step{action: openEnum, choice: &choice{layout: l, path: at, cases: make([]*plan, len(l.Enum.Cases))}})
		}
	case l.Kind == layout.Existential && l.Fields[0].Name == layout.BufferField:
		add(step{action: openExistential, choice: &choice{layout: l, path: at, types: map[*live.Type]*plan{}}})
	case l.Kind == layout.Existential:
		p.value(to, l.Fields[0].Layout, offset, at)
	case l.Kind == layout.Array && l.Retains != 0 && l.Count <= maxSteps:
		for i := range l.Count {
			p.value(to, l.Fields[0].Layout, offset+i*l.Fields[0].Layout.Stride(), at)
		}
	case l.Kind != layout.Array && l.Kind != layout.Enum && len(l.Fields) > 0:
		p.fields(to, l, offset, at)
	default: // even an integer may be all that is left of an Unmanaged
		add(step{action: guess})
	}
}

// fields adds the steps for each field that has a place and a size, and guesses at
// what lies between. It returns where the last such field ends.
func (p *planner) fields(to *plan, l *layout.Layout, offset uint64, at path) (end uint64) {
	fill := func(limit uint64) {
		if start := (offset + end + word - 1) &^ (word - 1); start+word <= offset+limit {
			to.steps = append(to.steps, step{action: guess, label: p.labels.Intern(at.text), offset: start, size: offset + limit - start})
		}
	}
	for _, f := range l.Fields {
		// A field that overlaps another would count a reference twice.
		if !f.HasOffset || !f.Layout.IsKnown() || f.Layout.Size > 0 && f.Offset < end || l.IsKnown() && f.Offset+f.Layout.Size > l.Size {
			continue
		}
		fill(f.Offset)
		if l.Kind != layout.Object || f.Offset >= live.HeaderSize {
			p.value(to, f.Layout, offset+f.Offset, at.then(f.Name))
		}
		end = max(end, f.Offset+f.Layout.Size)
	}
	if l.IsKnown() {
		fill(l.Size)
	}
	return end
}

// soleReference returns the payload of an enum that needs no decoding, or nil. Its
// other cases are addresses at which no object can be.
func soleReference(l *layout.Layout) *layout.Layout {
	if l.Enum.Strategy != layout.SinglePayload || l.Size != word {
		return nil
	}
	payload := l.Enum.Cases[0].Payload
	if payload == nil || payload.Kind != layout.Reference || payload.Ownership == layout.Bridged {
		return nil
	}
	return payload
}

func casePath(enum *layout.Layout, i int, at path) path {
	if libraryName(enum) == "Optional" {
		return at
	}
	return at.then(enum.Enum.Cases[i].Name)
}

// libraryName returns the bare name of a type of Swift's libraries, or "".
func libraryName(l *layout.Layout) string {
	if l.Declaration == nil || l.Kind == layout.Object || !isLibrary(l.Declaration.Module()) {
		return ""
	}
	return l.Declaration.Name
}
