package compiler

import (
	"context"
	"os"
	"strings"
)

// A Stage is a form that a program takes inside the compiler.
type Stage string

// The stages, each after its optimiser has run.
const (
	SIL Stage = "sil"
	IR  Stage = "ir" // LLVM's.
)

// Text returns the source at a stage, with its names still mangled.
func (s Source) Text(ctx context.Context, stage Stage) (text string, err error) {
	err = s.compile(ctx, "-emit-"+string(stage), func(output string) error {
		data, err := os.ReadFile(output)
		text = string(data)
		return err
	})
	return text, err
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
