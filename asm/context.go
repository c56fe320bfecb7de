package asm

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/sourcemap"
)

// excerptMargin is how many lines an excerpt has beyond those that made code.
const excerptMargin = 3

// An Excerpt is a contiguous stretch of a source file, as the file is now.
type Excerpt struct {
	File      string   `json:"file"`
	FirstLine int      `json:"first_line"`
	Lines     []string `json:"lines"`
}

// excerpt returns those of the lines first to last that the file has, or nil if it has none.
func (l *Listing) excerpt(file string, first, last int) *Excerpt {
	text := l.sources.lines(file)
	if n := len(text); n > 0 && text[n-1] == "" {
		text = text[:n-1]
	}
	if first, last = max(first, 1), min(last, len(text)); first > last {
		return nil
	}
	e := &Excerpt{File: file, FirstLine: first}
	for _, line := range text[first-1 : last] {
		e.Lines = append(e.Lines, strings.TrimSuffix(line, "\r"))
	}
	return e
}

// anchor returns the position that stands for an instruction in an excerpt. That is
// in the function itself or, if a whole source file is shown, the innermost in the file.
func (w *worker) anchor(frames []sourcemap.Frame) sourcemap.Position {
	if w.program.SourceModule == "" {
		frames = frames[max(len(frames)-1, 0):]
	}
	for _, frame := range frames {
		if frame.Line > 0 && (w.program.SourceModule == "" || filepath.Base(frame.File) == filepath.Base(w.image.Path)) {
			return sourcemap.Position{File: frame.File, Line: frame.Line}
		}
	}
	return sourcemap.Position{}
}

// addExcerpt gives f the stretch of source around its lines, or says why it has none.
func (w *worker) addExcerpt(f *Function) {
	start := slices.IndexFunc(f.Lines, func(l Line) bool { return l.anchor.Line > 0 })
	switch {
	case w.query.NoSource:
		return
	case !w.image.HasDWARF():
		f.WhyNoSource = "the program has no DWARF; build it with -g, or name its debug file"
		return
	case start < 0:
		f.WhyNoSource = "the DWARF gives this function no line; the compiler may have written it"
		return
	}
	at := f.Lines[start].anchor
	first, last := at.Line, at.Line
	for i := range f.Lines {
		if line := &f.Lines[i]; line.anchor.File == at.File {
			line.ExcerptLine = line.anchor.Line
			first, last = min(first, line.ExcerptLine), max(last, line.ExcerptLine)
		}
	}
	if f.Excerpt = w.excerpt(at.File, first-excerptMargin, last+excerptMargin); f.Excerpt == nil {
		f.WhyNoSource = at.File + " is not at hand, is no source file, or has been cut short"
	}
}

// findDeclared returns the names of the program's own Swift types and protocols.
func (l *Listing) findDeclared() map[string]bool {
	declared, catalog := map[string]bool{}, l.program.Swift()
	for _, t := range slices.Concat(catalog.Types, catalog.Protocols) {
		declared[t.String()] = true
	}
	return declared
}

// declaredType returns a type's name without its generic arguments, if the program declares it.
func (w *worker) declaredType(name string) string {
	if name, _, _ = strings.Cut(strings.TrimPrefix(name, "any "), "<"); w.query.Context && name != "" && w.declared()[name] {
		return name
	}
	return ""
}

// typeOf returns the declared type that a reference names, or whose record or member it is.
func (w *worker) typeOf(r *Reference) string {
	if r.Kind == TypeName {
		return w.declaredType(r.Text)
	}
	if symbols := w.table.StartingAt(r.Address); r.Kind == Symbol && r.Address != 0 && len(symbols) > 0 {
		_, tree := w.speller.Append(nil, symbols[0])
		if owner := names.OwnerOf(tree).Type; owner != nil {
			return w.declaredType(owner.String())
		}
	}
	return ""
}
