package render

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/image"
)

// AsmOptions say how a listing is shown.
type AsmOptions struct {
	Arch  image.Arch
	Bytes bool // Each instruction's encoding too.
}

// The columns of an instruction, from the start of its mnemonic.
const (
	asmOperandColumn = 8
	asmRemarkColumn  = 44
)

// Asm writes a listing as it is disassembled.
func Asm(w *Writer, l *asm.Listing, opts AsmOptions) error {
	first := true
	return l.Each(func(f *asm.Function) error {
		if !first {
			w.EndLine()
		}
		first = false
		(&asmText{Writer: w, AsmOptions: opts}).function(f)
		_, err := w.out.Write(nil) // Stop once the output has failed.
		return err
	})
}

// AsmJSON writes what [JSON] would of the listing's report, a function at a time.
func AsmJSON(w io.Writer, l *asm.Listing) error {
	const opening = `{"functions":[`
	if _, err := io.WriteString(w, opening); err != nil {
		return err
	}
	separator := ""
	err := l.Each(func(f *asm.Function) error {
		if _, err := io.WriteString(w, separator); err != nil {
			return err
		}
		separator = ","
		return JSON(w, f)
	})
	if err != nil {
		return err
	}
	summary, err := encode(l.Summary())
	if err == nil {
		_, err = w.Write(summary[len(opening):])
	}
	return err
}

type asmText struct {
	*Writer
	AsmOptions
	shown asm.Line // The last source that was written.
}

func (t *asmText) function(f *asm.Function) {
	t.Styled(Heading, optional("", f.Display, ""))
	if f.Display == nil {
		t.Styled(Heading, "unnamed function at "+f.Address.String())
	}
	t.Text(":")
	facts := "  ; " + Count(int(f.Size), "byte", "bytes")
	if f.Recovered {
		facts += ", name recovered"
	}
	if f.Inferred {
		facts += ", bounds inferred"
	}
	t.Styled(Faint, facts)
	t.EndLine()
	const maxAliases = 3
	for _, alias := range f.Aliases[:min(len(f.Aliases), maxAliases)] {
		t.comment("also " + alias)
	}
	if more := len(f.Aliases) - maxAliases; more > 0 {
		t.comment("and " + Count(more, "more name", "more names") + ", which --json lists")
	}
	for _, line := range f.Lines {
		for i := range line.Instructions {
			in := &line.Instructions[i]
			if in.InfoTable != "" {
				t.comment("info table " + in.InfoTable)
			}
			if in.Label != "" {
				t.Styled(Keyword, in.Label+":")
				t.EndLine()
			}
			if i == 0 {
				t.source(line)
			}
			t.instruction(in)
		}
	}
}

func (t *asmText) comment(text string) {
	t.Styled(Faint, "  ; "+text)
	t.EndLine()
}

// source says where the next instructions come from, if that is news. Of the inlined
// functions it names those that lead to the line, and the one that the line calls.
func (t *asmText) source(l asm.Line) {
	l.Inlined = l.Inlined[:min(len(l.Inlined), l.Depth+1)]
	if l.Line == nil && len(l.Inlined) == 0 {
		return
	}
	last := t.shown
	t.shown = l
	sameLine := l.Line != nil && last.Line != nil && *l.Line == *last.Line && *l.File == *last.File &&
		slices.Equal(l.Inlined[:l.Depth], last.Inlined[:last.Depth])
	if sameLine && slices.Equal(l.Inlined, last.Inlined) {
		return
	}
	if !sameLine || len(l.Inlined) == l.Depth {
		for depth, name := range l.Inlined[:l.Depth] {
			if depth == l.Depth-1 && !sameLine && l.Depth != last.Depth || depth >= last.Depth || last.Inlined[depth] != name {
				t.inlined(depth, name)
			}
		}
		t.position(l)
	}
	if len(l.Inlined) > l.Depth {
		t.inlined(l.Depth, l.Inlined[l.Depth])
	}
}

func (t *asmText) inlined(depth int, name string) {
	// Swift records why it traps as the name of an inlined function.
	if !strings.HasPrefix(name, "Swift runtime failure") {
		name = "inlined " + name
	}
	t.comment(strings.Repeat("  ", depth) + name)
}

func (t *asmText) position(l asm.Line) {
	if l.Line == nil {
		return
	}
	t.Styled(Faint, "  ; "+strings.Repeat("  ", l.Depth)+path.Base(*l.File)+":"+strconv.Itoa(*l.Line))
	if l.Source != nil {
		t.Spaces(2)
		t.Styled(Heading, shorten(strings.ReplaceAll(strings.TrimSpace(*l.Source), "\t", " ")))
	}
	t.EndLine()
}

func (t *asmText) instruction(in *asm.Instruction) {
	if in.Asked {
		t.Styled(Warning, "=>")
	} else {
		t.Spaces(2)
	}
	address := strconv.FormatUint(uint64(in.Address), 16)
	t.Styled(Faint, address)
	t.Spaces(2)
	margin := len(address) + 4
	if t.Bytes {
		width := 2 * 4
		if t.Arch == image.AMD64 {
			width = 2 * 10 // Few are longer.
		}
		t.Styled(Faint, in.Bytes)
		t.Spaces(max(width-len(in.Bytes), 0) + 2)
		margin += width + 2
	}
	t.Text(in.Mnemonic)
	column := len(in.Mnemonic)
	if in.Operands != "" {
		gap := max(asmOperandColumn-column, 1)
		t.Spaces(gap)
		t.Text(in.Operands)
		column += gap + utf8.RuneCountInString(in.Operands)
	}
	remark := func(style Style, text string) {
		if column == 0 {
			t.EndLine()
			t.Spaces(margin)
		}
		t.Spaces(max(asmRemarkColumn-column, 2))
		t.Styled(style, "; "+text)
		column = 0
	}
	if in.Reference != nil {
		remark(Name, referenceText(in.Reference))
	}
	if in.Remark != "" {
		remark(Faint, in.Remark)
	}
	for costs := in.Costs; len(costs) > 0; {
		same := 1
		for same < len(costs) && costs[same] == costs[0] {
			same++
		}
		text := costs[0].Text
		if costs = costs[same:]; same > 1 {
			text += fmt.Sprintf(" (%s times)", Number(same))
		}
		remark(Warning, text)
	}
	t.EndLine()
}

func referenceText(r *asm.Reference) string {
	switch r.Kind {
	case asm.String:
		return strconv.Quote(shorten(r.Text))
	case asm.SmallString:
		return "small string " + strconv.Quote(r.Text)
	case asm.ObjCString:
		return "@" + strconv.Quote(shorten(r.Text))
	case asm.Selector:
		return "selector " + r.Text
	case asm.TypeName:
		return "mangled name of " + r.Text
	case asm.Unnamed:
		return r.Address.String() + " in " + r.Text
	}
	return r.Text
}

func shorten(text string) string {
	const longest = 120
	if utf8.RuneCountInString(text) <= longest {
		return text
	}
	return string([]rune(text)[:longest]) + "…"
}
