package render

import (
	"strings"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/memory"
)

// Listing writes the kind and the name of each declaration.
func Listing(w *Writer, l *dump.Listing) {
	rows := make([][]string, len(l.Entries))
	for i, e := range l.Entries {
		rows[i] = []string{e.Kind, e.Name}
	}
	w.Table(0, []Column{{Style: Keyword}, {}}, rows)
	damage(w, l.Problems)
}

func damage(w *Writer, problems []string) {
	for _, problem := range problems {
		w.Styled(Warning, "Damaged: "+problem)
		w.EndLine()
	}
}

// Excerpt writes the lines that [Spell] gave e, and the types related to it.
func Excerpt(w *Writer, e *dump.Excerpt) {
	styles := map[dump.Role]Style{dump.KeywordRole: Keyword, dump.TypeRole: Name, dump.CommentRole: Faint}
	for _, line := range e.Lines {
		for _, span := range line.Spans {
			w.Styled(styles[span.Role], span.Text)
		}
		w.EndLine()
	}
	s := sourceWriter{w: w, started: len(e.Lines) > 0}
	s.gap()
	for _, name := range e.Conformers {
		s.comment("Conformer: " + name)
	}
	for _, name := range e.Subclasses {
		s.comment("Subclass: " + name)
	}
	damage(w, e.Problems)
}

// Spell gives e its lines, which are those that [Dump] writes.
func Spell(e *dump.Excerpt, opts DumpOptions) *dump.Excerpt {
	add := func(language dump.Language, module string, write func(*sourceWriter)) {
		var text strings.Builder
		s := sourceWriter{DumpOptions: opts, w: NewWriter(&text), places: map[int]dump.Place{}, started: len(e.Lines) > 0}
		s.gap()
		write(&s)
		_ = s.w.Flush() // a Builder never fails
		for i, line := range strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n") {
			place := s.places[i]
			place.Language, place.Module = language, module
			e.AddLine(line, place)
		}
	}
	for _, d := range e.ObjC {
		add(dump.ObjectiveC, d.Module, func(s *sourceWriter) { s.objcDeclaration(d) })
	}
	for _, d := range e.Swift {
		add(dump.Swift, d.Module, func(s *sourceWriter) { s.declaration(d) })
	}
	if m := e.Haskell; m != nil {
		add(dump.Haskell, m.Name, func(s *sourceWriter) { haskellModule(s.w, m, opts) })
	}
	return e
}

// mark records what the last line declares, if that is wanted.
func (s *sourceWriter) mark(opens *dump.Declaration, code *memory.Address) {
	if s.places != nil {
		s.places[s.lines-1] = dump.Place{Opens: opens, Code: code}
	}
}
