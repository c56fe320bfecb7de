package ghc

import (
	"strconv"
	"strings"
)

const arrow = "->"

// An Expression is a type as source spells it: a name, applied to arguments.
type Expression struct {
	Name      string // Unqualified; "" if it is unknown.
	Module    string // That declares it.
	Variable  bool
	Arguments []*Expression

	builtIn bool // GHC declares it, so its List and tuples have syntax of their own.
}

// variable makes up a name for a type variable, of which only the number is recorded.
func variable(index int) *Expression {
	if index > 'z'-'a' {
		return &Expression{Name: "t" + strconv.Itoa(index), Variable: true}
	}
	return &Expression{Name: string(rune('a' + index)), Variable: true}
}

// How tightly a place in a type binds.
const (
	anywhere = iota
	beforeArrow
	asArgument
)

// String spells the type. What is unknown is "_".
func (e *Expression) String() string { return e.spell(anywhere) }

// Atom is String, in parentheses if the type needs them as an argument.
func (e *Expression) Atom() string { return e.spell(asArgument) }

// Parameter is String, in parentheses if the type needs them before an arrow.
func (e *Expression) Parameter() string { return e.spell(beforeArrow) }

func (e *Expression) spell(place int) string {
	arguments := func(place int, separator string) string {
		parts := make([]string, len(e.Arguments))
		for i, argument := range e.Arguments {
			parts[i] = argument.spell(place)
		}
		return strings.Join(parts, separator)
	}
	var text string
	switch n := len(e.Arguments); {
	case n == 0:
		return Prefix(e.Name)
	case e.builtIn && n == 1 && (e.Name == "[]" || e.Name == "List"):
		return "[" + arguments(anywhere, "") + "]"
	case e.isTuple():
		return "(" + arguments(anywhere, ", ") + ")"
	case n == 2 && e.Name == arrow:
		if text = e.Arguments[0].Parameter() + " -> " + e.Arguments[1].String(); place == anywhere {
			return text
		}
	default:
		if text = Prefix(e.Name) + " " + arguments(asArgument, " "); place < asArgument {
			return text
		}
	}
	return "(" + text + ")"
}

// isTuple reports whether e is a tuple with all its elements. From GHC 9.8, (,) is named Tuple2.
func (e *Expression) isTuple() bool {
	n := len(e.Arguments)
	return n > 1 && (e.Name == "("+strings.Repeat(",", n-1)+")" || e.builtIn && e.Name == "Tuple"+strconv.Itoa(n))
}

// Prefix spells a name so that arguments can follow: an operator goes in parentheses,
// and the empty name is "_".
func Prefix(name string) string {
	switch {
	case name == "":
		return "_"
	case strings.IndexByte(`:!#$%&*+./<=>?@\^|-~`, name[0]) >= 0:
		return "(" + name + ")"
	}
	return name
}
