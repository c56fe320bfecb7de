package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/heap"
)

// Census writes the objects by type, and then what the resident size is made of.
func Census(w *Writer, r *heap.Census) {
	if r.Total.Count == 0 {
		w.Linef("No %s objects were found.%s", r.Language, pause(r.Origin))
	} else {
		w.Linef("%s, %s, of %s.%s", Count(r.Total.Count, r.Language+" object", r.Language+" objects"), Bytes(r.Total.Bytes),
			Count(len(r.Types)+r.Rest.Rows, "type", "types"), pause(r.Origin))
		w.EndLine()
		typeTable(w, r.Types, r.Rest)
	}
	if r.Resident != nil {
		w.EndLine()
		w.Line(residentTitle(r.Resident, Bytes))
		var rows [][]string
		for _, part := range r.Resident.Parts {
			rows = append(rows, []string{Bytes(part.Bytes), percent(part.Bytes, r.Resident.Bytes), part.Name})
		}
		w.Table(2, []Column{{Right: true}, {Right: true, Style: Faint}, {}}, rows)
		for _, note := range r.Resident.Notes {
			w.Line(note)
		}
	}
	if r.Strings != nil {
		w.EndLine()
		duplicates(w, r.Strings)
	}
}

func pause(o heap.Origin) string {
	if o.PauseMS == nil {
		return ""
	}
	return fmt.Sprintf(" The process was stopped for %.1f ms.", *o.PauseMS)
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func residentTitle(r *heap.Resident, size func(int64) string) string {
	title := "Resident size: "
	if !r.Measured {
		title = "Writable memory: "
	}
	return title + size(r.Bytes) + prefixed("; allocator: ", r.Allocator)
}

func amountColumns(last string) []Column {
	return []Column{{Title: "BYTES", Right: true}, {Title: "COUNT", Right: true}, {Title: last, Style: Name}}
}

func typeTable(w *Writer, types []heap.TypeRow, rest heap.Rest) {
	var rows [][]string
	for _, t := range types {
		rows = append(rows, []string{Bytes(t.Bytes), Number(t.Count), t.Type})
	}
	if rest.Rows > 0 {
		rows = append(rows, []string{Bytes(rest.Bytes), Number(rest.Count), Count(rest.Rows, "more type", "more types")})
	}
	w.Table(0, amountColumns("TYPE"), rows)
}

// Instances writes the objects of one type.
func Instances(w *Writer, r *heap.Instances) {
	w.Linef("%s of %s, %s.%s", Count(r.Total.Count, "instance", "instances"), r.Type, Bytes(r.Total.Bytes), pause(r.Origin))
	w.EndLine()
	var rows [][]string
	for _, o := range r.Objects {
		rows = append(rows, []string{o.Address.String(), Bytes(o.Bytes), o.Preview})
	}
	if r.Rest.Rows > 0 {
		rows = append(rows, []string{"", Bytes(r.Rest.Bytes), Count(r.Rest.Rows, "other instance", "other instances")})
	}
	w.Table(0, []Column{{Title: "ADDRESS", Style: Name}, {Title: "BYTES", Right: true}, {Title: "VALUE"}}, rows)
}

const shownText = 60 // characters of a duplicated string

func duplicates(w *Writer, s *heap.Strings) {
	if s.Total.Count == 0 {
		w.Line("No string on the heap is stored twice.")
		return
	}
	w.Linef("Sharing the storage of %s would save %s.", Count(len(s.Duplicates)+s.Rest.Rows, "duplicated string", "duplicated strings"),
		Bytes(s.Total.Bytes))
	var rows [][]string
	for _, d := range s.Duplicates {
		start := fmt.Sprintf("%.*s", shownText, d.Text)
		text := strconv.Quote(start)
		if len(start) < d.Length {
			text += "... (" + Bytes(d.Length) + ")"
		}
		rows = append(rows, []string{Bytes(d.Bytes), Number(d.Count), text})
	}
	if s.Rest.Rows > 0 {
		rows = append(rows, []string{Bytes(s.Rest.Bytes), Number(s.Rest.Count), Count(s.Rest.Rows, "more string", "more strings")})
	}
	w.Table(0, []Column{{Title: "WASTED", Right: true}, {Title: "COPIES", Right: true}, {Title: "TEXT"}}, rows)
}

// HeapDiff writes the types that grew, then those that shrank, and then the parts of the resident size that changed.
func HeapDiff(w *Writer, r *heap.Diff) {
	growth := func(n int64) string { return signed(Bytes(n)) }
	if len(r.Types) == 0 {
		w.Linef("No type changed in count or bytes: there are still %s, %s.", Count(r.After.Count, "object", "objects"), Bytes(r.After.Bytes))
	} else {
		w.Linef("%s objects, %s: from %s in %s to %s in %s.", signed(Number(r.After.Count-r.Before.Count)), growth(r.After.Bytes-r.Before.Bytes),
			Number(r.Before.Count), Bytes(r.Before.Bytes), Number(r.After.Count), Bytes(r.After.Bytes))
		w.EndLine()
		var rows [][]string
		for _, t := range r.Types {
			rows = append(rows, []string{growth(t.Bytes), signed(Number(t.Count)), Number(t.After.Count), t.Type})
		}
		if r.Rest.Rows > 0 {
			rows = append(rows, []string{growth(r.Rest.Bytes), signed(Number(r.Rest.Count)), "", Count(r.Rest.Rows, "more type", "more types")})
		}
		w.Table(0, []Column{{Title: "BYTES", Right: true}, {Title: "COUNT", Right: true}, {Title: "NOW", Right: true}, {Title: "TYPE", Style: Name}}, rows)
	}
	if r.Resident != nil {
		w.EndLine()
		w.Line(residentTitle(r.Resident, growth))
		var rows [][]string
		for _, part := range r.Resident.Parts {
			if part.Bytes != 0 {
				rows = append(rows, []string{growth(part.Bytes), part.Name})
			}
		}
		w.Table(2, []Column{{Right: true}, {}}, rows)
	}
}

func signed(number string) string {
	if number[0] == '-' || number[0] == '0' {
		return number
	}
	return "+" + number
}

// Top writes the dominator tree, each row under the one that keeps it alive.
func Top(w *Writer, r *heap.Top) {
	if r.Total.Count == 0 {
		w.Linef("No %s objects were found.", r.Language)
		return
	}
	w.Linef("%s in %s. Each row alone keeps alive those that are indented under it.", Bytes(r.Total.Bytes), Count(r.Total.Count, "allocation", "allocations"))
	w.EndLine()
	var rows [][]string
	var add func(b *heap.Branches, indent string)
	add = func(b *heap.Branches, indent string) {
		for _, node := range b.Children {
			text := indent + node.Type
			if indent == "" {
				text += "  <- " + node.Root.String()
			} else if node.Field != "" {
				text = indent + node.Field + ": " + node.Type
			}
			rows = append(rows, []string{Bytes(node.Retained.Bytes), Bytes(node.Bytes), Number(node.Count), node.Example.String(), text})
			add(&node.Branches, indent+"  ")
		}
		// Under a row without children, its retained size already tells how much is left out.
		if b.Rest.Rows > 0 && len(b.Children) > 0 {
			rows = append(rows, []string{Bytes(b.Rest.Bytes), "", "", "", indent + Count(b.Rest.Rows, "more row", "more rows")})
		}
	}
	add(&r.Branches, "")
	w.Table(0, []Column{
		{Title: "RETAINED", Right: true}, {Title: "OWN", Right: true}, {Title: "COUNT", Right: true},
		{Title: "LARGEST", Style: Faint}, {Title: "TYPE", Style: Name},
	}, rows)
}

const shownTasks = 3 // of a group

// Tasks writes each group of tasks with its backtrace.
func Tasks(w *Writer, r *heap.Tasks) {
	if r.Count == 0 {
		w.Line("No tasks were found: the program has started none, or all have finished.")
		return
	}
	w.Linef("%s, in %s.", Count(r.Count, "task", "tasks"), Count(len(r.Groups)+r.Rest.Rows, "group", "groups"))
	for _, g := range r.Groups {
		var ids []string
		for _, t := range g.Tasks[:min(len(g.Tasks), shownTasks)] {
			ids = append(ids, fmt.Sprintf("#%d%s at %v", t.ID, prefixed(" ", t.Name), t.Address))
		}
		if len(g.Tasks) > shownTasks {
			ids = append(ids, "...")
		}
		w.EndLine()
		w.Styled(Heading, Number(g.Count)+" x "+g.State)
		w.Styled(Faint, "  "+strings.Join(ids, ", "))
		w.EndLine()
		if g.Closure != "" {
			w.Line("  Each holds " + g.Closure)
		}
		for i, frame := range g.Frames {
			w.Linef("  %2d  %s", i, frame)
		}
		if len(g.Frames) == 0 {
			w.Line("  (no backtrace)")
		}
	}
	if r.Rest.Rows > 0 {
		w.EndLine()
		w.Linef("%s, with %s.", Count(r.Rest.Rows, "more group", "more groups"), Count(r.Rest.Count, "task", "tasks"))
	}
}
