package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/layouts"
	"github.com/bonnet/bonnet/swift/metadata"
)

func classDispatch(w *Writer, l *layouts.Layout) {
	if len(l.VTable) > 0 || l.VTableUnknown != "" {
		w.EndLine()
		remark(w, Heading, "vtable: "+Count(len(l.VTable), "slot", "slots"))
		remark(w, Warning, prefixed("It is not complete: ", l.VTableUnknown))
	}
	rows := make([][]string, len(l.VTable))
	for i, slot := range l.VTable {
		var notes []string
		origin := "from " + slot.IntroducedBy
		if len(l.Ancestors) == 0 {
			origin = ""
		}
		if slot.ImplementedBy != slot.IntroducedBy {
			notes = append(notes, "overridden by "+slot.ImplementedBy)
		}
		if len(slot.OverriddenBy) > 0 {
			notes = append(notes, "overridden in "+someOf(slot.OverriddenBy, "subclass ", "subclasses "))
		}
		if slot.Removed {
			notes = append(notes, "removed, as nothing calls it")
		}
		rows[i] = []string{slotOffset(slot), slot.Name, origin, slotAddress(slot), strings.Join(notes, "; ")}
	}
	w.Table(layoutIndent+2, []Column{{Right: true}, {Style: Name}, {}, {Style: Faint}, {}}, rows)

	var verdict string
	switch {
	case len(l.Subclasses) > 0:
		verdict = someOf(l.Subclasses, "Subclass: ", "Subclasses: ")
	case l.Leaf && l.CouldBeFinal != nil:
		verdict = "Nothing subclasses it, so it could be final."
	case l.Leaf:
		verdict = "Nothing subclasses it. It adds no method to the vtable, so it may be final already."
	default:
		return
	}
	w.EndLine()
	remark(w, Plain, verdict)
}

// someOf lists the first few names after their noun, and counts the others.
func someOf(names []string, one, many string) string {
	const shown = 5
	switch {
	case len(names) == 1:
		return one + names[0]
	case len(names) <= shown+1:
		return many + strings.Join(names, ", ")
	}
	return many + strings.Join(names[:shown], ", ") + " and " + Number(len(names)-shown) + " more"
}

func slotOffset(slot *layouts.Slot) string {
	if slot.Offset == nil {
		return "?"
	}
	return fmt.Sprintf("+%#x", *slot.Offset)
}

func slotAddress(slot *layouts.Slot) string {
	if slot.Address == nil {
		return ""
	}
	return slot.Address.String()
}

// entryKind returns the kind of an entry that holds no function. A function's name tells its kind.
func entryKind(entry *layouts.Slot) string {
	if metadata.MethodKind(entry.Kind).IsFunction() {
		return ""
	}
	return entry.Kind
}

func witnessTable(w *Writer, table *layouts.WitnessTable) {
	w.EndLine()
	title := "witness table for " + table.Protocol + prefixed(" where ", strings.Join(table.Conditions, ", "))
	if table.Address != nil {
		title += " at " + table.Address.String()
	}
	if len(table.Entries) == 0 && table.Unknown == "" {
		title += ": no requirements"
	}
	w.Spaces(layoutIndent)
	w.Styled(Heading, title)
	w.Styled(Faint, prefixed("; ", table.Unknown))
	w.EndLine()
	rows := make([][]string, len(table.Entries))
	for i, entry := range table.Entries {
		rows[i] = []string{slotOffset(entry), entry.Name, entryKind(entry), slotAddress(entry) + prefixed("= ", entry.Type)}
	}
	w.Table(layoutIndent+2, []Column{{Right: true}, {Style: Name}, {Style: Faint}, {}}, rows)
}
