package demangle

import "strings"

// step records one top-level operator or identifier: the bytes name[start:end] produced node.
type step struct {
	start, end int
	node       *Node
}

type parser struct {
	arena
	trace *[]step // if not nil, each step of Parse is appended
}

func (p *parser) errorAt(cause Cause, position int) error {
	return &Error{Cause: cause, Position: position}
}

func prefixLength(name string) int {
	for _, p := range [...]string{"$s", "$S", "$e", "_$s", "_$S", "_$e", "_T0", "@__swiftmacro_"} {
		if strings.HasPrefix(name, p) {
			return len(p)
		}
	}
	return 0
}

func isOldName(name string) bool { return strings.HasPrefix(name, "_T") }
