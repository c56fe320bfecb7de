package dump

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/memory"
)

// A Line is a line of source. The texts of its spans add up to it.
type Line struct {
	Spans []Span          `json:"spans"`
	Code  *memory.Address `json:"code,omitempty"` // of the member that it declares
}

// A Span is a piece of a line.
type Span struct {
	Text string `json:"text"`
	Role Role   `json:"role,omitempty"`
	Link string `json:"link,omitempty"` // the name of the type, if the program declares or extends it
}

// A Role is what a span stands for. Punctuation and labels have none.
type Role string

// The roles.
const (
	KeywordRole Role = "keyword"
	TypeRole    Role = "type"
	MemberRole  Role = "member" // the name that its line declares
	CommentRole Role = "comment"
)

// A Place says where a line stands, which decides what its names mean.
type Place struct {
	Language Language
	Module   string
	Opens    *Declaration    // if the line is its first
	Code     *memory.Address // of the member that the line declares
}

// AddLine splits a line of e's source into spans, and adds it to e.Lines.
func (e *Excerpt) AddLine(text string, place Place) {
	s := splitter{
		Place: place, index: e.index, mentions: e.mentions, rest: text, spans: []Span{},
		isMethod: place.Language == ObjectiveC && strings.IndexAny(text, "+-") == 0,
		generics: e.genericsAt(text, place.Opens), ownGenerics: map[string]bool{},
	}
	for s.rest != "" {
		s.next()
	}
	e.Lines = append(e.Lines, Line{s.spans, place.Code})
}

// An opening is the first line of a declaration.
type opening struct {
	*Declaration
	indent int
}

// genericsAt returns the generic parameters of the declaration that the next line is in, or opens.
func (e *Excerpt) genericsAt(line string, opens *Declaration) []string {
	if line == "" {
		return nil
	}
	indent := len(line) - len(strings.TrimLeft(line, " "))
	e.open = slices.DeleteFunc(e.open, func(o opening) bool { return o.indent >= indent })
	if opens != nil {
		e.open = append(e.open, opening{opens, indent})
	}
	if len(e.open) == 0 {
		return nil
	}
	return e.open[len(e.open)-1].generics
}
