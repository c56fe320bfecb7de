package size

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// A place is a part of a file, or a file that is not code.
type place struct {
	image   string
	section string // The name of its row under BySection.
	own     string // The name of the row for what has no other owner.
	kind    string
	code    bool
}

// elsewhere returns the place of bytes that are in no image.
func elsewhere(image, name, kind string) *place {
	own := "[" + name + "]"
	return &place{image: cmp.Or(image, own), section: own, own: own, kind: kind}
}

// A label is all that is known of some bytes, as far as the options ask.
type label struct {
	owner    *claim.Owner // nil if there is none.
	kind     claim.Kind
	inferred bool
	vague    bool // The name says little of its owner, so a record knows better.

	name        string
	address     memory.Address // Of what has the name.
	generic     string         // What it is a specialisation of.
	conformance conformance    // The one that it is part of, if the compiler can write that.
}

// A tally sums bytes into the rows of a report.
type tally struct {
	Options
	seen        uint64 // The bytes on disk so far, with those that In leaves out.
	hasPackages bool
	in          []*Row
	root        Row
	code        Coverage
	adviser     adviser
	problems    []string
}

func newTally(opts Options) *tally {
	if len(opts.By) == 0 {
		opts.By = []Key{ByModule}
	}
	t := &tally{Options: opts, problems: []string{}}
	for _, name := range opts.In {
		t.in, t.root.Name = append(t.in, &Row{Name: name}), name
	}
	return t
}

// add is a [counter].
func (t *tally) add(at *place, l *label, b Bytes) {
	if b.File == 0 && b.Memory == 0 {
		return
	}
	if l == nil {
		l = &label{}
	}
	if l.inferred && l.owner != nil {
		b.Inferred = b.File
	}
	t.seen += b.File
	t.hasPackages = t.hasPackages || l.owner != nil && l.owner.Package != ""
	for i, row := range t.in {
		if rowName(t.By[i], at, l) != row.Name {
			return
		}
		row.count(t.By[i], at, l, b)
	}
	if at.code {
		t.code.File += b.File
		if l.owner != nil && !strings.HasPrefix(l.owner.Module, "[") {
			t.code.Attributed += b.File
			t.code.Inferred += b.Inferred
		}
	}
	if t.Advice {
		t.adviser.add(l, b.File)
	}
	row := &t.root
	row.add(b)
	for _, key := range t.By[len(t.in):] {
		unit := ""
		if key == ByModule && l.owner != nil {
			unit = l.owner.Package
		}
		row = row.child(rowName(key, at, l), unit)
		row.count(key, at, l, b)
	}
}

// count adds bytes to the row that they have under a key.
func (r *Row) count(key Key, at *place, l *label, b Bytes) {
	r.add(b)
	if l.owner == nil && (key != ByFunction || l.name == "") {
		r.Unattributed += b.File
	}
	switch {
	case key == ByFunction && at.code && l.name != "" && r.Address == 0:
		r.Address = l.address
	case key == ByType && l.kind == claim.Reflection && l.owner != nil && l.owner.Type != "":
		r.Described = true
	}
}

func rowName(key Key, at *place, l *label) string {
	kind := cmp.Or(claimedKinds[l.kind], at.kind)
	switch {
	case key == ByImage:
		return at.image
	case key == BySection:
		return at.section
	case key == ByKind:
		return kind
	case key == ByFunction && l.name != "":
		return l.name
	case l.owner == nil:
		return at.own
	}
	o := l.owner
	switch {
	case key == ByPackage:
		return cmp.Or(o.Package, o.Module, at.own)
	case key == ByModule && o.Module != "":
		return o.Module
	case key == ByType && o.Type != "" && kind != KindSymbols:
		return o.Type
	case key == ByFunction && kind != KindSymbols:
		return within(cmp.Or(o.Type, o.Module, o.Package), "unnamed "+kind)
	case kind == KindSymbols && key != ByModule:
		return within(cmp.Or(o.Module, o.Package), kind)
	}
	return within(cmp.Or(o.Module, o.Package), "no "+string(key))
}

// within names the row for bytes of which only a wider owner is known.
func within(owner, what string) string { return "[" + strings.Trim(owner, "[]") + ": " + what + "]" }

func (r *Row) child(name, unit string) *Row {
	child := r.byName[name]
	if child == nil {
		if r.byName == nil {
			r.byName = map[string]*Row{}
		}
		child = &Row{Name: strings.Clone(name), Package: strings.Clone(unit)}
		r.byName[child.Name], r.Rows = child, append(r.Rows, child)
	}
	if child.Package != unit {
		child.Package = ""
	}
	return child
}

// rank orders the rows below r, and sums those beyond the limit or with fewer bytes than least.
func (r *Row) rank(limit int, least uint64) {
	r.byName = nil
	slices.SortFunc(r.Rows, func(a, b *Row) int {
		if a.File != b.File {
			return cmp.Compare(b.File, a.File)
		}
		return cmp.Or(cmp.Compare(b.Memory, a.Memory), strings.Compare(a.Name, b.Name))
	})
	kept := slices.IndexFunc(r.Rows, func(row *Row) bool { return row.File < least })
	if kept < 0 || kept == len(r.Rows)-1 { // One row is no longer than its sum.
		kept = len(r.Rows)
	}
	if limit > 0 {
		kept = min(kept, limit)
	}
	if kept < len(r.Rows) {
		rest := &Row{Summed: len(r.Rows) - kept}
		rest.Name = fmt.Sprintf("[%d more]", rest.Summed)
		for _, row := range r.Rows[kept:] {
			rest.add(row.Bytes)
			rest.Unattributed += row.Unattributed
		}
		r.Rows = append(r.Rows[:kept:kept], rest)
	}
	for _, row := range r.Rows {
		row.Short = shortName(row.Name, r.Name)
		row.rank(limit, least)
	}
}

// shortName returns a name without its outer row's as a qualifier, or "" if it has none.
func shortName(name, outer string) string {
	before, after, found := strings.Cut(name, outer)
	switch {
	case !found || outer == "":
	case before == "[" && strings.HasPrefix(after, ": "):
		return before + after[len(": "):]
	case (before == "" || strings.HasSuffix(before, " ")) && strings.HasPrefix(after, "."):
		return before + after[len("."):]
	}
	return ""
}

func (t *tally) report(path, covers string) (*Report, error) {
	if len(t.in) > 0 {
		names := strings.Join(t.In, " > ")
		if len(t.root.Rows) == 0 {
			return nil, fmt.Errorf("%w for %s", ErrNoRow, names)
		}
		covers, t.adviser.savings = "only "+names, savings{}
	}
	t.root.rank(t.Limit, uint64(float64(t.root.File)*t.MinPercent/100))
	r := &Report{
		Path: path, Covers: covers, In: t.in, By: t.By[len(t.in):], HasPackages: t.hasPackages,
		Total: t.root.Bytes, Code: t.code, Rows: t.root.Rows, Problems: t.problems,
	}
	if t.Advice {
		r.Advice = t.adviser.advice()
	}
	return r, nil
}
