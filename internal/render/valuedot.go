package render

import (
	"fmt"
	"html"
	"strings"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

// A diagram is a Graphviz graph whose nodes are tables, and whose edges start at rows.
type diagram struct {
	boxes []*box
	byID  map[memory.Address]*box
}

type box struct {
	number int
	title  string
	rows   []boxRow
}

type boxRow struct {
	cells  []string
	target memory.Address // 0 for no edge
}

func (d *diagram) add(id memory.Address, title string) *box {
	b := &box{number: len(d.boxes), title: title}
	d.boxes, d.byID[id] = append(d.boxes, b), b
	return b
}

// ValueDOT draws a value for Graphviz: a box for it and for each object, and an
// arrow for each reference.
func ValueDOT(w *Writer, v *value.Value) {
	d := diagram{byID: map[memory.Address]*box{}}
	d.addValue(d.add(0, v.Name), v, 0)
	d.write(w)
}

func (d *diagram) addValue(b *box, v *value.Value, depth int) {
	const indent = "\u2003" // Graphviz drops plain spaces
	row := boxRow{cells: []string{strings.Repeat(indent, depth) + v.Name, v.ShortType + valueText(v), v.Trouble()}}
	if v.Kind == value.Object {
		row.target, row.cells[1] = v.Address, v.ShortType
	}
	b.rows = append(b.rows, row)
	if hasLongKey(v) {
		d.addValue(b, v.Key, depth+1)
	}
	if v.Kind == value.Object {
		if b, depth = d.byID[v.Address], -1; b == nil {
			b = d.add(v.Address, v.ShortType+valueText(v))
		}
	}
	for _, child := range v.Children {
		d.addValue(b, child, depth+1)
	}
	if v.Omitted > 0 && len(v.Children) > 0 {
		b.rows = append(b.rows, boxRow{cells: []string{strings.Repeat(indent, depth+1) + "...", Number(v.Omitted) + " more", ""}})
	}
}

// WordsDOT draws a dump for Graphviz: a box for each block, and an arrow for each pointer.
func WordsDOT(w *Writer, dump *value.Dump) {
	d := diagram{byID: map[memory.Address]*box{}}
	for _, block := range dump.Blocks {
		b := d.add(block.Address, blockTitle(block))
		for _, word := range block.Words {
			b.rows = append(b.rows, boxRow{wordCells(block, word), word.Target})
		}
	}
	d.write(w)
}

func (d *diagram) write(w *Writer) {
	// Graphviz expands a backslash even in an HTML label.
	label := func(s string) string { return strings.ReplaceAll(html.EscapeString(Escape(s)), `\`, `\\`) }
	w.Line("digraph {")
	w.Line(`  rankdir=LR; node [shape=plain, fontname="monospace", fontsize=10]`)
	for _, b := range d.boxes {
		w.Linef(`  n%d [label=<<table border="1" cellborder="0" cellspacing="0" cellpadding="3">`, b.number)
		w.Linef(`    <tr><td colspan="4" port="title" bgcolor="lightgrey">%s</td></tr>`, label(b.title))
		var edges []string
		for i, row := range b.rows {
			w.Text("    <tr>")
			for j, cell := range row.cells {
				w.Text(fmt.Sprintf(`<td align="left" port="r%dc%d">%s</td>`, i, j, label(cell)))
			}
			w.Line("</tr>")
			if target := d.byID[row.target]; target != nil && row.target != 0 {
				edges = append(edges, fmt.Sprintf("  n%d:r%dc%d:e -> n%d:title", b.number, i, len(row.cells)-1, target.number))
			}
		}
		w.Line("  </table>>]")
		for _, edge := range edges {
			w.Line(edge)
		}
	}
	w.Line("}")
}
