package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// Value writes a value on one line, and each of its parts below it.
func Value(w *Writer, v *value.Value) { writeValue(w, v, 0) }

func writeValue(w *Writer, v *value.Value, indent int) {
	w.Spaces(indent)
	w.Styled(Name, v.Name)
	w.Text(": " + v.ShortType + valueText(v))
	if facts := factsText(v); facts != "" {
		w.Styled(Faint, "  ("+facts+")")
	}
	if trouble := v.Trouble(); trouble != "" {
		w.Styled(Warning, "  <"+trouble+">")
	}
	w.EndLine()
	if hasLongKey(v) {
		writeValue(w, v.Key, indent+2)
	}
	for _, child := range v.Children {
		writeValue(w, child, indent+2)
	}
	if v.Omitted > 0 && len(v.Children) > 0 {
		w.Spaces(indent + 2)
		w.Styled(Faint, "... "+Number(v.Omitted)+" more")
		w.EndLine()
	}
}

// hasLongKey reports whether an entry has a key that its name does not give.
func hasLongKey(v *value.Value) bool { return v.Key != nil && !strings.HasPrefix(v.Name, "[") }

// valueText is what follows a value's type.
func valueText(v *value.Value) (text string) {
	switch {
	case v.Kind == value.Object:
		text = " at " + v.Address.String()
	case v.Value == nil:
	case v.Literal != "":
		text = " = " + v.Literal
	case v.Kind == value.Text:
		text = " = " + strconv.Quote(*v.Value)
	case v.Kind == value.Variant && *v.Value == v.ShortType: // a Haskell constructor, whose type is not recorded
	case v.Kind == value.Variant:
		text = " = ." + *v.Value
	default:
		text = " = " + *v.Value
	}
	if v.Omitted > 0 && len(v.Children) == 0 {
		text += " ..."
	}
	return text
}

func factsText(v *value.Value) string {
	var parts []string
	if v.Storage != "" {
		parts = append(parts, v.Storage)
	}
	for _, f := range v.Facts {
		switch name := strings.ReplaceAll(f.Name, "_", " "); fact := f.Value.(type) {
		case bool:
			if fact {
				parts = append(parts, name)
			}
		case string:
			parts = append(parts, fact+" "+name)
		default:
			parts = append(parts, fmt.Sprint(name, " ", fact))
		}
	}
	return strings.Join(parts, ", ")
}

// Words writes each block of a dump as a table.
func Words(w *Writer, d *value.Dump) {
	columns := []Column{{Right: true, Style: Faint}, {}, {Style: Name}, {}}
	for i, b := range d.Blocks {
		if i > 0 {
			w.EndLine()
		}
		w.Styled(Heading, blockTitle(b))
		w.EndLine()
		var rows [][]string
		for i, word := range b.Words {
			if i > 0 && word.Address != b.Words[i-1].Address+memory.WordSize {
				rows = append(rows, []string{"...", "", "", ""})
			}
			rows = append(rows, wordCells(b, word))
		}
		w.Table(2, columns, rows)
		if b.Omitted > 0 {
			w.Line("  ... " + Count(b.Omitted, "more word", "more words"))
		}
		if b.Error != "" {
			w.Styled(Warning, "  <unreadable: "+b.Error+">")
			w.EndLine()
		}
	}
	if d.Omitted > 0 {
		w.EndLine()
		w.Line("... " + Count(d.Omitted, "more block", "more blocks"))
	}
}

func blockTitle(b *value.Block) string {
	return fmt.Sprintf("%s  %s, %s", b.Address, b.Title, Count(b.Size, "byte", "bytes"))
}

func wordCells(b *value.Block, word value.Word) []string {
	meaning := word.Meaning
	if word.Target != 0 {
		meaning = "-> " + meaning
	}
	return []string{fmt.Sprintf("+%d", word.Address-b.Address), fmt.Sprintf("%016x", uint64(word.Bits)), word.Field, meaning}
}
