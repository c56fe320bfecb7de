package value

import (
	"fmt"
	"strconv"
	"strings"
)

// A Step is one part of a key path: ".owner", "[2]" or `["key"]`.
type Step struct {
	Name        string // without its dot, brackets or quotes
	IsSubscript bool
}

func (s Step) String() string {
	if !s.IsSubscript {
		return "." + s.Name
	}
	if _, err := strconv.ParseFloat(s.Name, 64); err == nil {
		return "[" + s.Name + "]"
	}
	return "[" + strconv.Quote(s.Name) + "]"
}

// ParsePath reads a key path such as `.owner.scores[2]`, which may be empty.
func ParsePath(text string) (path []Step, err error) {
	for rest := text; rest != ""; {
		var step Step
		var ok bool
		if step, rest, ok = cutStep(rest); !ok {
			return nil, fmt.Errorf("cannot read the key path %.200q: its steps are .name, [index] and [\"key\"]", text)
		}
		path = append(path, step)
	}
	return path, nil
}

func cutStep(text string) (step Step, rest string, ok bool) {
	switch rest = text[1:]; text[0] {
	case '.':
		end := strings.IndexAny(rest+".", ".[")
		return Step{Name: rest[:end]}, rest[end:], end > 0
	case '[':
		step.IsSubscript = true
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			step.Name, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			rest, ok = strings.CutPrefix(rest[len(quoted):], "]")
			return step, rest, ok
		}
		step.Name, rest, ok = strings.Cut(rest, "]")
		return step, rest, ok && step.Name != ""
	}
	return step, "", false
}

// A MissingError says that a name or a key path leads to no value.
type MissingError struct{ Reason string }

func (e *MissingError) Error() string { return e.Reason }

// Missing returns a [MissingError].
func Missing(format string, args ...any) error { return &MissingError{fmt.Sprintf(format, args...)} }
