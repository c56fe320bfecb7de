package render

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/dump"
)

// haskellDump writes constructors as data declarations, and all else as comments.
func haskellDump(w *Writer, r *dump.Report, opts DumpOptions) {
	for _, note := range r.Notes {
		haskellComment(w, Faint, note)
	}
	for _, m := range r.Haskell {
		w.EndLine()
		haskellModule(w, m, opts)
	}
	for _, problem := range r.Problems {
		haskellComment(w, Warning, "Damaged: "+problem)
	}
}

// haskellFiles splits a dump into a folder for each package, with a file for each module.
func haskellFiles(modules []*dump.HaskellModule, opts DumpOptions) (files []File) {
	names, folders := fileNames{}, map[string]string{}
	for _, m := range modules {
		if folders[m.Package] == "" {
			folders[m.Package] = names.claim("", m.Package, "")
		}
		files = append(files, File{names.claim(folders[m.Package], m.Name, ".hs"), func(w *Writer) { haskellModule(w, m, opts) }})
	}
	return files
}

func haskellComment(w *Writer, style Style, text string) {
	w.Styled(style, "-- "+text)
	w.EndLine()
}

func haskellModule(w *Writer, m *dump.HaskellModule, opts DumpOptions) {
	w.Styled(Heading, "module "+m.Name+" where")
	trailingComment(w, "package "+m.Package)
	for _, t := range m.Types {
		w.EndLine()
		w.Styled(Heading, "data "+t.Head)
		first, later := "= ", "| "
		if t.GADT {
			w.Text(" where")
			first, later = "", ""
		}
		if t.Class {
			trailingComment(w, "the dictionary of a class")
		} else {
			w.EndLine()
		}
		constructorLines(w, t.Constructors, first, later, opts)
	}
	if len(m.Untyped) > 0 {
		w.EndLine()
		haskellComment(w, Faint, "No record names the types of these:")
		constructorLines(w, m.Untyped, "", "", opts)
	}
}

func trailingComment(w *Writer, text string) {
	w.Spaces(2)
	haskellComment(w, Faint, text)
}

func constructorLines(w *Writer, list []*dump.Constructor, lead, later string, opts DumpOptions) {
	const widestAligned = 48
	width := 0
	for _, c := range list {
		if len(c.Source) <= widestAligned {
			width = max(width, len(c.Source))
		}
	}
	for _, c := range list {
		w.Text("  " + lead + c.Source)
		w.Spaces(max(width-len(c.Source), 0))
		remark := fmt.Sprintf("tag %d: %s", c.Tag, constructorFields(c))
		if opts.Addresses {
			remark += ", " + c.Address.String()
		}
		trailingComment(w, remark)
		lead = later
	}
}

func constructorFields(c *dump.Constructor) string {
	if c.Unboxed == nil {
		return "no fields, or 1 unboxed word"
	}
	var parts []string
	if c.Pointers > 0 {
		parts = append(parts, Number(int(c.Pointers))+" boxed")
	}
	if *c.Unboxed > 0 {
		parts = append(parts, Count(int(*c.Unboxed), "unboxed word", "unboxed words"))
	}
	if parts == nil {
		return "no fields"
	}
	return strings.Join(parts, ", ")
}
