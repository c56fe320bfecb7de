package diff

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/swift/metadata"
)

func compareLayouts(older, newer []*typeLayout) (changes []Change) {
	byName := matcher[typeLayout]{
		key:      func(t *typeLayout) string { return t.name },
		content:  (*typeLayout).content,
		likeness: (*typeLayout).likeness,
	}
	byName.match(older, newer, func(was, is *typeLayout) {
		if was != nil && is != nil {
			pair := layoutPair{older: was, newer: is}
			pair.compare()
			changes = append(changes, pair.changes...)
		}
	})
	return changes
}

// content spells what tells t from a private type of the same name, stripped or not.
func (t *typeLayout) content() string {
	var text strings.Builder
	fmt.Fprint(&text, t.kind, t.ancestors, len(t.slots))
	if t.size != nil {
		fmt.Fprintf(&text, " %d", *t.size)
	}
	for _, p := range t.parts {
		text.WriteString(";" + p.name + ":" + p.storage)
	}
	return text.String()
}

func (t *typeLayout) likeness(other *typeLayout) (shared int) {
	index := other.partIndex()
	for _, p := range t.parts {
		if i, ok := index[p.name]; ok && other.parts[i].storage == p.storage {
			shared += 2
		} else if ok {
			shared++
		}
	}
	return shared
}

func (t *typeLayout) partIndex() map[string]int {
	index := make(map[string]int, len(t.parts))
	for i, p := range t.parts {
		index[p.name] = i
	}
	return index
}

// A layoutPair gathers the changes to one type.
type layoutPair struct {
	older, newer *typeLayout
	changes      []Change
}

// A dependence is what a caller must know of a type for a change to break it.
type dependence uint8

const (
	needsNothing dependence = iota
	needsFigures            // Its sizes, offsets and bit patterns.
	needsOrder              // The order and the types of its parts.
	needsName               // Only that it exists.
)

// add records a change, and returns it until the next is added.
func (p *layoutPair) add(kind string, regression bool, needs dependence, format string, args ...any) *Change {
	c := Change{Aspect: Layout, Kind: kind, Subject: p.newer.name, Text: fmt.Sprintf(format, args...), Regression: regression}
	switch needs {
	case needsFigures:
		c.Breaks = p.older.exposure == fixed && !p.older.sizedAtRunTime
	case needsOrder:
		c.Breaks = p.older.exposure == fixed
	case needsName:
		c.Breaks = p.older.exposure != unseen
	}
	if p.older.exposure == maybeFrozen && (needs == needsFigures || needs == needsOrder) && len(p.changes) == 0 {
		c.Text += " (a break if it is @frozen, which only a .swiftinterface beside the file would show)"
	}
	p.changes = append(p.changes, c)
	return &p.changes[len(p.changes)-1]
}

func (c *Change) measure(older, newer int64) {
	c.Old, c.New, c.weight = &older, &newer, magnitude(newer-older)
}

func (p *layoutPair) compare() {
	if p.older.kind != p.newer.kind {
		return // Its declaration has changed, and so has the name of each of its symbols.
	}
	p.compareSizes()
	switch {
	case !p.older.knowsParts || !p.newer.knowsParts:
		p.compareCopying()
	case p.older.kind == metadata.KindEnum:
		p.compareCases()
		p.compareCopying()
	default:
		p.compareFields()
		p.compareCopying()
		p.compareStorage()
	}
	p.compareSlots()
	p.compareExposure()
}

func (p *layoutPair) compareSizes() {
	older, newer := p.older, p.newer
	if older.size == nil || newer.size == nil {
		return
	}
	restrided := older.copying != nil && newer.copying != nil && older.copying.stride != newer.copying.stride
	if *older.size != *newer.size {
		kind, text := growth(*older.size, *newer.size)
		if older.kind == metadata.KindClass {
			text = "instances " + text
		} else if restrided && (older.copying.stride != *older.size || newer.copying.stride != *newer.size) {
			text += fmt.Sprintf(", and its stride from %d to %d", older.copying.stride, newer.copying.stride)
		}
		p.add("size_"+kind, *newer.size > *older.size, needsFigures, "%s", text).measure(*older.size, *newer.size)
	} else if restrided {
		was, is := older.copying.stride, newer.copying.stride
		kind, text := growth(was, is)
		p.add("stride_"+kind, is > was, needsFigures, "its stride %s", text).measure(was, is)
	}
}

func growth(older, newer int64) (verb, text string) {
	if verb = "shrank"; newer > older {
		verb = "grew"
	}
	return verb, fmt.Sprintf("%s from %d to %d bytes", verb, older, newer)
}

func (p *layoutPair) compareCopying() {
	older, newer := p.older.copying, p.newer.copying
	if older == nil || newer == nil {
		return
	}
	if older.alignment != newer.alignment && len(p.changes) == 0 {
		p.add("alignment_changed", false, needsFigures, "its alignment went from %d to %d", older.alignment, newer.alignment).
			measure(older.alignment, newer.alignment)
	}
	if newer.isBoxed && !older.isBoxed {
		p.add("boxed", true, needsFigures, "no longer fits inline in an existential")
	} else if older.isBoxed && !newer.isBoxed {
		p.add("unboxed", false, needsFigures, "now fits inline in an existential")
	}
	switch {
	case older.isTrivial && !newer.isTrivial:
		p.add("no_longer_trivial", true, needsFigures, "is no longer trivially copyable")
	case newer.isTrivial && !older.isTrivial:
		p.add("now_trivial", false, needsFigures, "is now trivially copyable")
	case older.retains >= 0 && newer.retains >= 0 && older.retains != newer.retains:
		p.add("retains_changed", newer.retains > older.retains, needsNothing, "the retains of a copy went from %d to %d",
			older.retains, newer.retains).measure(older.retains, newer.retains)
	}
}

// compareFields goes by offsets, or by places in the order where those are unknown.
func (p *layoutPair) compareFields() {
	var moved moves
	needs, index := needsFigures, p.newer.partIndex()
	for i, was := range p.older.parts {
		j, kept := index[was.name]
		if !kept {
			continue
		}
		switch is := p.newer.parts[j]; {
		case was.offset == nil || is.offset == nil:
			if i != j {
				moved.add(was.name, "position", int64(i), int64(j))
				needs = needsOrder
			}
		case *was.offset != *is.offset:
			if moved.add(was.name, "offset", *was.offset, *is.offset); i != j {
				needs = needsOrder
			}
		}
	}
	moved.report(p, "field_moved", needs, "moved")
}

// compareStorage finds a field that changed its type, or took the place of padding,
// with no figure to show it. That matters only to callers.
func (p *layoutPair) compareStorage() {
	if p.older.exposure == fixed && !p.breaks() && !slices.EqualFunc(p.older.parts, p.newer.parts, storedAlike) {
		p.add("fields_changed", false, needsOrder, "changed the number or the types of its stored properties")
	}
}

func (p *layoutPair) breaks() bool {
	return slices.ContainsFunc(p.changes, func(c Change) bool { return c.Breaks })
}

func storedAlike(a, b part) bool {
	return a.storage == b.storage || a.storage == unknownStorage || b.storage == unknownStorage
}

func (p *layoutPair) compareCases() {
	var renumbered moves
	var recoded, lost []string
	oldIndex, newIndex := p.older.partIndex(), p.newer.partIndex()
	for i, was := range p.older.parts {
		j, kept := newIndex[was.name]
		if !kept && i < len(p.newer.parts) {
			_, isOld := oldIndex[p.newer.parts[i].name]
			j, kept = i, !isOld // It was renamed.
		}
		switch {
		case !kept || !storedAlike(was, p.newer.parts[j]):
			lost = append(lost, was.name)
		case was.tag != nil && p.newer.parts[j].tag != nil && i == j && !bytes.Equal(was.tag, p.newer.parts[j].tag):
			recoded = append(recoded, was.name)
		}
		if kept && i != j {
			renumbered.add(was.name, "case", int64(i), int64(j))
		}
	}
	renumbered.report(p, "case_renumbered", needsOrder, "renumbered")
	if recoded != nil && len(p.changes) == 0 {
		p.add("case_recoded", true, needsFigures, "other bits now stand for %s", listSome(recoded))
	}
	if lost != nil && p.older.exposure == fixed && !p.breaks() {
		p.add("cases_changed", false, needsOrder, "lost, or changed the payload of, %s", listSome(lost))
	}
}

// compareExposure reports what changes for callers though no byte of a value moves.
func (p *layoutPair) compareExposure() {
	older, newer := p.older, p.newer
	isPublic := older.exposure != unseen && newer.exposure != unseen
	if isPublic && len(older.ancestors) > 0 && !slices.Contains(newer.ancestors, older.ancestors[0]) &&
		(older.ancestors[0] != "__C.NSObject" || len(newer.ancestors) == 0) { // Whatever ends a list may descend from that.
		p.add("superclass_removed", true, needsName, "no longer inherits from %s", older.ancestors[0]).Aspect = ABI
	}
	// The way that a value is passed changes, under the same symbols.
	isValue := older.kind == metadata.KindStruct || older.kind == metadata.KindEnum
	switch {
	case !isValue || older.kind == metadata.KindStruct && (!older.isProven || !newer.isProven):
	case older.exposure == fixed && newer.exposure == resilient:
		p.add("no_longer_frozen", true, needsName, "is no longer frozen").Aspect = ABI
	case older.exposure == resilient && newer.exposure == fixed && older.kind == metadata.KindStruct:
		p.add("now_frozen", true, needsName, "is now frozen, and so may be passed in registers").Aspect = ABI
	}
}

// moves gathers the fields, cases or slots of one type that moved, as one change.
type moves struct {
	texts        []string
	older, newer int64 // Of the first.
}

func (m *moves) add(what, unit string, older, newer int64) {
	if m.texts == nil {
		m.older, m.newer = older, newer
	}
	m.texts = append(m.texts, fmt.Sprintf("%s from %s %d to %d", what, unit, older, newer))
}

func (m *moves) report(p *layoutPair, kind string, needs dependence, verb string) {
	if m.texts != nil {
		c := p.add(kind, true, needs, "%s %s", verb, listSome(m.texts))
		c.Old, c.New, c.weight = new(m.older), new(m.newer), int64(len(m.texts))
	}
}

// listSome joins the first few of items, and counts the rest.
func listSome(items []string) string {
	const shown = 4
	if len(items) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
