package cli

import (
	"strings"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

// demangleReport is what demangle shows with --explain or --json.
type demangleReport struct {
	Names []demangledName `json:"names"`
}

type demangledName struct {
	Name     string           `json:"name"`
	Language *string          `json:"language"`
	Display  *string          `json:"display"`
	Package  string           `json:"package,omitempty"` // a Haskell name's unit id
	Problem  string           `json:"problem,omitempty"` // why Display or Pieces is missing
	Pieces   []demangle.Piece `json:"pieces,omitzero"`   // with --explain
}

// describe reports on each name. With --explain, a name that could not be taken
// apart is a negative answer.
func (f *demangleFlags) describe(all []string) error {
	report := demangleReport{Names: make([]demangledName, len(all))}
	unexplained := false
	for i, name := range all {
		report.Names[i] = f.describeName(name)
		unexplained = unexplained || report.Names[i].Problem != ""
	}
	if err := f.report(report, report.writeText); err != nil {
		return err
	}
	if f.explain && unexplained {
		return statusNegative
	}
	return nil
}

func (f *demangleFlags) describeName(name string) demangledName {
	described := demangledName{Name: name}
	if f.explain {
		described.Pieces = []demangle.Piece{}
	}
	if symbol, ok := f.haskell(name); ok {
		described.Language, described.Display, described.Package = new(names.Haskell.String()), new(symbol.String()), symbol.Package()
		if f.explain {
			for _, piece := range symbol.Explain() {
				piece.Offset += len(name) - len(strings.TrimPrefix(name, "_")) // Mach-O's underscore
				described.Pieces = append(described.Pieces, demangle.Piece(piece))
			}
		}
		return described
	}
	if text, ok := f.foreign(name); ok {
		described.Language, described.Display = new(names.LanguageOf(name).String()), new(string(text))
		if f.explain {
			described.Problem = "only Swift and Haskell names can be taken apart"
		}
		return described
	}
	options := f.listing().Options
	text, err := demangle.ToString(name, options)
	if err == nil {
		described.Language, described.Display = new(names.Swift.String()), &text
		if f.explain {
			described.Pieces, err = demangle.Explain(name, options)
		}
	}
	if err != nil {
		described.Problem = err.Error()
	}
	return described
}

func (r demangleReport) writeText(w *render.Writer) {
	for i, name := range r.Names {
		if i > 0 {
			w.EndLine()
		}
		w.Styled(render.Heading, name.Name)
		w.EndLine()
		if name.Display != nil {
			w.Line(*name.Display)
		}
		if name.Problem != "" {
			w.Styled(render.Warning, "Not explained: "+name.Problem+".")
			w.EndLine()
			continue
		}
		w.EndLine()
		writePieces(w, name.Pieces)
	}
}

// writePieces gives each piece a line, and what it stands for a second one
// unless both fit.
func writePieces(w *render.Writer, pieces []demangle.Piece) {
	const indent, gap, widestPiece, lineWidth = 2, 2, 24, 100
	width := 0
	for _, piece := range pieces {
		if len(piece.Text) <= widestPiece {
			width = max(width, len(piece.Text))
		}
	}
	column := indent + width + gap
	for _, piece := range pieces {
		w.Spaces(indent)
		w.Styled(render.Keyword, piece.Text)
		if len(piece.Text) > width {
			w.EndLine()
			w.Spaces(column)
		} else {
			w.Spaces(width - len(piece.Text) + gap)
		}
		w.Text(piece.Meaning)
		if piece.Result != "" {
			if column+len(piece.Meaning)+len(piece.Result) > lineWidth {
				w.EndLine()
				w.Spaces(column + indent)
			} else {
				w.Spaces(gap)
			}
			w.Text("= ")
			w.Styled(render.Name, piece.Result)
		}
		w.EndLine()
	}
}
