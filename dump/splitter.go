package dump

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// A splitter reads only what this package spells, so it needs no grammar.
type splitter struct {
	Place
	index    *Index
	mentions map[string]string
	isMethod bool   // the line declares one, in Objective-C
	rest     string // of the line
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

// take makes a span of the next n bytes. Neighbours without a role are joined.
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

// classify returns a word's role and its link, given the text after it.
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
	case s.parentheses > 0 && isOneOf(s.previous, "( ,") && strings.HasPrefix(after, ":"): // a label
		return "", ""
	case isOneOf(s.previous, "func var let case typealias associatedtype"),
		s.parentheses == 0 && isOneOf(word, "init deinit subscript"):
		return MemberRole, ""
	case s.previous != "." && (word[0] == '@' || isOneOf(word, swiftKeywords)):
		return KeywordRole, ""
	case s.Opens != nil && s.Opens.Kind != Extension && s.previous == s.Opens.Kind:
		return TypeRole, s.index.entryOf[s.Opens].Name
	}
	name := source.Unquote(word)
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

// isOneOf reports whether word is among words, which spaces separate.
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
