package demangle

import "strconv"

// Cause says why a name could not be parsed, or a tree printed. It is an error, for use
// with [errors.Is].
type Cause uint8

// The causes of an [Error].
const (
	ErrNotMangled Cause = iota + 1 // the name has none of Swift's prefixes
	ErrSyntax                      // the name does not follow the grammar
	ErrUnresolved                  // there is no resolver, or it has no answer
	ErrMalformed                   // a node lacks the children that its kind needs
	ErrTooDeep                     // the tree nests deeper than MaxDepth
	ErrTooLarge                    // the name, its tree or its text is over the limit
)

func (c Cause) Error() string {
	switch c {
	case ErrNotMangled:
		return "not a Swift mangled name"
	case ErrSyntax:
		return "invalid mangled name"
	case ErrUnresolved:
		return "unresolved symbolic reference"
	case ErrMalformed:
		return "malformed parse tree"
	case ErrTooDeep:
		return "name nests too deeply"
	case ErrTooLarge:
		return "name is too large"
	}
	return "cause " + strconv.Itoa(int(c))
}

// Error is the type of every error that parsing and printing return.
type Error struct {
	Cause    Cause
	Position int   // the byte of the name where the faulty operator starts; -1 in printing
	Err      error // the resolver's own error, if it gave one
}

func (e *Error) Error() string {
	text := e.Cause.Error()
	if e.Position >= 0 && e.Cause != ErrNotMangled {
		text += " at byte " + strconv.Itoa(e.Position)
	}
	if e.Err != nil {
		text += ": " + e.Err.Error()
	}
	return text
}

// Is reports whether target is the error's cause.
func (e *Error) Is(target error) bool { return target == e.Cause }

// Unwrap returns the resolver's error, if there is one.
func (e *Error) Unwrap() error { return e.Err }
