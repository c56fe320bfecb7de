package render

import (
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/swift/demangle"
)

// Demangle writes what each name means, piece by piece.
func Demangle(w *Writer, r *names.Report) {
	for i, name := range r.Names {
		if i > 0 {
			w.EndLine()
		}
		w.Styled(Heading, name.Name)
		w.EndLine()
		if name.Display != nil {
			w.Line(*name.Display)
		}
		if name.Problem != "" {
			w.Styled(Warning, "Not explained: "+name.Problem+".")
			w.EndLine()
			continue
		}
		w.EndLine()
		writePieces(w, name.Pieces)
	}
}

// writePieces gives each piece a line, and what it stands for a second one
// unless both fit.
func writePieces(w *Writer, pieces []demangle.Piece) {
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
		w.Styled(Keyword, piece.Text)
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
			w.Styled(Name, piece.Result)
		}
		w.EndLine()
	}
}
