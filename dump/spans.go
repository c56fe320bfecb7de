package dump

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/metadata"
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
	s := splitter{Place: place, index: e.index, mentions: e.mentions, rest: text, spans: []Span{}, ownGenerics: map[string]bool{}}
	s.generics = e.genericsAt(text, place.Opens)
	s.isMethod = place.Language == ObjectiveC && strings.IndexAny(text, "+-") == 0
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

// A splitter reads only what this package spells, so it needs no grammar.
type splitter struct {
	Place
	index    *Index
	mentions map[string]string
	isMethod bool
	rest     string
	spans    []Span

	previous    string   // the last word or punctuation
	parentheses int      // that are open
	path        string   // the dotted name so far
	outerPaths  []string // of the generic types whose arguments are being read

	generics         []string        // in scope on the whole line
	ownGenerics      map[string]bool // that its member declares
	lastRole         Role            // of the last span that has one
	declaresGenerics bool            // between the angle brackets after a member's name
}

func (s *splitter) take(n int, role Role, link string) {
	text := s.rest[:n]
	if s.rest = s.rest[n:]; text != " " {
		s.previous = text
	}
	s.lastRole = cmp.Or(role, s.lastRole)
	if last := len(s.spans) - 1; role == "" && last >= 0 && s.spans[last].Role == "" && len(s.spans[last].Text) < maxPlainSpan {
		s.spans[last].Text += text
	} else {
		s.spans = append(s.spans, Span{text, role, link})
	}
}

// maxPlainSpan keeps the joining of punctuation linear.
const maxPlainSpan = 64

func (s *splitter) next() {
	comment := "//"
	if s.Language == Haskell {
		comment = "-- "
	}
	switch n := s.wordLength(); {
	case strings.HasPrefix(s.rest, comment):
		s.take(len(s.rest), CommentRole, "")
	case s.Language != Haskell && strings.HasPrefix(s.rest, "/* "):
		_, after, _ := strings.Cut(s.rest, "*/")
		s.take(len(s.rest)-len(after), CommentRole, "")
	case n > 0:
		role, link := s.classify(s.rest[:n], s.rest[n:])
		s.take(n, role, link)
	case s.previous == "func" && s.rest[0] != ' ': // an operator
		operator, _, _ := strings.Cut(s.rest, " ")
		s.take(len(operator), MemberRole, "")
	default:
		s.punctuation(s.rest[0])
		s.take(1, "", "")
	}
}

func (s *splitter) wordLength() int {
	if quoted, ok := strings.CutPrefix(s.rest, "`"); ok && s.Language == Swift {
		return strings.IndexByte(quoted, '`') + 2
	}
	for i, r := range s.rest {
		isLetter := r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$'
		isSuffix := i > 0 && s.Language == Haskell && (r == '\'' || r == '#' || r == '.' || r == ':')
		if !isLetter && !isSuffix && (i > 0 || r != '@') {
			return i
		}
	}
	return len(s.rest)
}

func (s *splitter) punctuation(c byte) {
	switch last := len(s.outerPaths) - 1; {
	case c == '(':
		s.parentheses++
	case c == ')':
		s.parentheses--
	case c == '<':
		s.outerPaths, s.declaresGenerics = append(s.outerPaths, s.path), s.lastRole == MemberRole
	case c == '>' && s.previous != "-" && last >= 0:
		s.path, s.outerPaths = s.outerPaths[last], s.outerPaths[:last]
		s.declaresGenerics = false
	}
}

func (s *splitter) classify(word, after string) (Role, string) {
	switch s.Language {
	case Haskell:
		return s.haskellWord(word)
	case ObjectiveC:
		return s.objcWord(word, after)
	}
	return s.swiftWord(word, after)
}

func (s *splitter) swiftWord(word, after string) (Role, string) {
	switch {
	case s.parentheses > 0 && isOneOf(s.previous, "( ,") && strings.HasPrefix(after, ":"):
		return "", ""
	case isOneOf(s.previous, "func var let case typealias associatedtype"),
		s.parentheses == 0 && isOneOf(word, "init deinit subscript"):
		return MemberRole, ""
	case s.previous != "." && (word[0] == '@' || isOneOf(word, swiftKeywords)):
		return KeywordRole, ""
	case s.Opens != nil && s.Opens.Kind != Extension && s.previous == s.Opens.Kind:
		return TypeRole, s.index.entryOf[s.Opens].Name
	}
	name := strings.ReplaceAll(strings.Trim(word, "`"), "\u00a0", " ")
	if s.previous == "." && len(s.path) < maxPath {
		name = s.path + "." + name
	}
	s.path = name
	if s.declaresGenerics && !isOneOf(s.previous, ": & .") {
		s.ownGenerics[name] = true
	}
	// A generic parameter hides a type of its name, and so do its associated types.
	if root, _, _ := strings.Cut(name, "."); s.ownGenerics[root] || slices.Contains(s.generics, root) {
		return TypeRole, ""
	}
	// These are the qualifiers that source.Scope leaves out, in its order.
	links := s.index.links
	return TypeRole, cmp.Or(links[s.Module+"."+name], links[name], links["Swift."+name], links[metadata.ForeignModule+"."+name])
}

// maxPath is the longest dotted name that is looked up.
const maxPath = 4096

const swiftKeywords = "actor any associatedtype async borrowing case class consuming each enum extension func get indirect infix " +
	"inout isolated lazy let nonisolated override postfix prefix private protocol repeat sending set some static struct throws " +
	"typealias unowned var weak where Self __owned __shared"

const objcKeywords = "_Bool char class const copy double float getter id instancetype int long nonatomic readonly retain setter " +
	"short signed strong struct union unsigned void weak"

func (s *splitter) objcWord(word, after string) (Role, string) {
	switch {
	case s.isMethod && s.parentheses == 0:
		if strings.HasPrefix(after, ":") || !slices.ContainsFunc(s.spans, func(span Span) bool { return span.Role == MemberRole }) {
			return MemberRole, ""
		}
		return "", ""
	case word[0] == '@' || isOneOf(word, objcKeywords):
		return KeywordRole, ""
	case strings.HasPrefix(after, ";"):
		return MemberRole, ""
	case s.index.links[word] != "" || isCapitalised(word):
		return TypeRole, s.index.links[word]
	}
	return "", ""
}

func (s *splitter) haskellWord(word string) (Role, string) {
	switch {
	case isOneOf(word, "data module where"):
		return KeywordRole, ""
	case !isCapitalised(word) || s.previous == "module":
		return "", ""
	case isOneOf(s.previous, "= |") || s.previous == "":
		if constructor := s.index.byName[s.Module+"."+word]; constructor != nil {
			return MemberRole, constructor.Name
		}
		return MemberRole, ""
	case s.previous == "data":
		return TypeRole, s.index.links[s.Module+"."+word]
	}
	return TypeRole, s.mentions[word]
}

func isOneOf(word, words string) bool {
	for one := range strings.SplitSeq(words, " ") {
		if one == word {
			return true
		}
	}
	return false
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}
