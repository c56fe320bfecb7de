package compiler

import (
	"context"
	"os"
	"regexp"
	"strings"

	"github.com/bonnet/bonnet/swift/demangle"
)

// A Stage is a form that a program takes inside the compiler.
type Stage string

// The stages, each after its optimiser has run.
const (
	SIL Stage = "sil"
	IR  Stage = "ir" // LLVM's.
)

// A Listing is a source file at one stage, with its names demangled.
type Listing struct {
	Stage Stage  `json:"stage"`
	Text  string `json:"text"`
}

// List compiles the source as far as a stage. Given a pattern, it keeps only the
// functions whose demangled or mangled name holds a match.
func (s Source) List(ctx context.Context, stage Stage, pattern *regexp.Regexp) (*Listing, error) {
	var demangled strings.Builder
	err := s.compile(ctx, "-emit-"+string(stage), func(output string) error {
		data, err := os.ReadFile(output)
		if err != nil {
			return err
		}
		return new(demangle.Filter).Copy(&demangled, strings.NewReader(matching(string(data), pattern)))
	})
	if err != nil {
		return nil, err
	}
	return &Listing{stage, demangled.String()}, nil
}

func matching(text string, pattern *regexp.Regexp) string {
	if pattern == nil {
		return text
	}
	var kept []string
	for _, d := range Definitions(text) {
		if tree, err := demangle.Parse(d.Name); pattern.MatchString(d.Name) || err == nil && pattern.MatchString(tree.String()) {
			kept = append(kept, d.Text)
		}
	}
	return strings.Join(kept, "\n")
}

// A Definition is one function in the text of a stage.
type Definition struct {
	Name string // Mangled.
	Text string // From its heading to its closing brace.
}

// Definitions returns the functions that the text of either stage defines.
func Definitions(text string) (found []Definition) {
	var name string
	start, offset := -1, 0
	for line := range strings.Lines(text) {
		switch {
		case (strings.HasPrefix(line, "define ") || strings.HasPrefix(line, "sil ")) && strings.HasSuffix(strings.TrimSpace(line), "{"):
			start, name = offset, definedName(line)
		case start >= 0 && line[0] == '}':
			found = append(found, Definition{name, text[start : offset+len(line)]})
			start = -1
		}
		offset += len(line)
	}
	return found
}

// definedName returns the first global in a heading: @name, or @"name".
func definedName(heading string) string {
	_, rest, _ := strings.Cut(heading, " @")
	if quoted, ok := strings.CutPrefix(rest, `"`); ok {
		name, _, _ := strings.Cut(quoted, `"`)
		return name
	}
	return rest[:max(strings.IndexAny(rest, "( "), 0)]
}
