package lookup

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/memory"
)

// Regexp matches the symbols whose demangled or mangled name holds a match of
// expr, which has the syntax of package regexp.
func Regexp(expr string) (Matcher, error) {
	compiled, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	needs := requirements(tree)
	slices.SortStableFunc(needs, func(a, b choice) int { return b.shortest() - a.shortest() })
	return &pattern{compiled, needs}, nil
}

// A pattern is a regular expression behind a filter, which turns most names away
// cheaply by looking for literals that any match must hold.
type pattern struct {
	compiled *regexp.Regexp
	needs    []choice // The most selective first.
}

// A choice is a set of literals, of which a match holds at least one.
type choice []literal

type literal struct {
	text   string
	folded bool // The text is lower-case ASCII, and matches in either case.
}

func (c choice) shortest() int {
	return len(slices.MinFunc(c, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

// requirements returns choices that every match of re satisfies.
func requirements(re *syntax.Regexp) (needs []choice) {
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		switch folded := re.Flags&syntax.FoldCase != 0; {
		case strings.ContainsRune(text, utf8.RuneError): // It matches any invalid byte.
		case !folded:
			return []choice{{{text: text}}}
		case utf8.RuneCountInString(text) == len(text):
			return []choice{{{strings.ToLower(text), true}}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return requirements(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return requirements(re.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			needs = append(needs, requirements(part)...)
		}
	case syntax.OpAlternate:
		var either choice
		for _, branch := range re.Sub {
			options := requirements(branch)
			if len(options) == 0 {
				return nil
			}
			either = append(either, slices.MaxFunc(options, func(a, b choice) int { return a.shortest() - b.shortest() })...)
		}
		return []choice{either}
	}
	return needs
}

func (p *pattern) matches(c *candidate) bool {
	display := memory.String(c.display)
	return p.matchesText(display, &c.scratch) || c.Name != "" && c.Name != display && p.matchesText(c.Name, &c.scratch)
}

func (p *pattern) matchesText(text string, scratch *[]byte) bool {
	lowered, ascii := false, false
	holds := func(l literal) bool {
		if !l.folded {
			return strings.Contains(text, l.text)
		}
		if !lowered {
			*scratch = append((*scratch)[:0], text...)
			lowered, ascii = true, toLower(*scratch)
		}
		// Beyond ASCII, other letters fold to these: the Kelvin sign is a k.
		return !ascii || strings.Contains(memory.String(*scratch), l.text)
	}
	for _, need := range p.needs {
		if !slices.ContainsFunc(need, holds) {
			return false
		}
	}
	return p.compiled.MatchString(text)
}
