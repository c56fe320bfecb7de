package diff

import "strings"

// Profiles and size reports hold names only as they are printed. These functions
// take out of such a name what differs from one build to the next.

// stableName removes private discriminators and the addresses of anonymous contexts:
// "App.(f in _5D41402ABC4B2A76B9719D911017C592)()" becomes "App.f()".
func stableName(name string) string {
	if !strings.Contains(name, "in _") && !strings.Contains(name, anonymousContext) {
		return name
	}
	var out strings.Builder
	for {
		end := strings.IndexByte(name, ')') + 1
		if end == 0 {
			return out.String() + name
		}
		start := max(strings.LastIndexByte(name[:end], '('), 0)
		group, rest := name[start:end], name[end:]
		private, isPrivate := privateName(group)
		switch {
		case isPrivate:
			group = private
		case strings.HasPrefix(group, anonymousContext):
			group = ""
		}
		if group == "" {
			rest = strings.TrimPrefix(rest, ".")
		}
		out.WriteString(name[:start])
		out.WriteString(group)
		name = rest
	}
}

const anonymousContext = "(unknown context at "

// privateName returns the name in "(name in _HASH)", which "(in _HASH)" lacks.
func privateName(group string) (name string, ok bool) {
	const hashLength = 32
	name, hash, _ := strings.Cut(group, "in _")
	if len(hash) != hashLength+len(")") || strings.TrimLeft(hash, "0123456789ABCDEF") != ")" || !strings.HasPrefix(name, "(") {
		return "", false
	}
	return strings.TrimSuffix(name[1:], " "), true
}

// wrappers are how the names of a function's parts and copies begin, each with the
// word after which the function's own name follows.
var wrappers = [...]struct{ prefix, link string }{
	{"closure #", " in "},
	{"implicit closure #", " in "},
	{"generic specialization <", " of "},
	{"generic not re-abstracted specialization <", " of "},
	{"function signature specialization <", " of "},
	{"partial apply ", " for "},
	{"merged ", " "},
	{"(", " resume partial function for "},
}

// printedDeclaration is what declarationOf is for a tree.
func printedDeclaration(name string) string {
	const deepest = 32
	name, _, _ = strings.Cut(stableName(name), " with unmangled suffix ")
	for range deepest {
		inner := name
		for _, w := range wrappers {
			if strings.HasPrefix(name, w.prefix) {
				inner = afterLink(name, w.link)
			}
		}
		if inner == name {
			break
		}
		name = inner
	}
	return name
}

// afterLink returns what follows the first link that is outside all brackets, or else all of name.
func afterLink(name, link string) string {
	depth := 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '(' || c == '<' || c == '[':
			depth++
		case c == ')' || c == ']' || c == '>' && !strings.HasSuffix(name[:i], "-"):
			depth--
		case depth == 0 && strings.HasPrefix(name[i:], link):
			return name[i+len(link):]
		}
	}
	return name
}

// namesAnAddress reports whether a name is a stand-in such as "App+0x1f40" or "(unknown type at 0x1f40)".
func namesAnAddress(name string) bool {
	stem := strings.TrimRight(strings.TrimRight(name, ")]"), "0123456789abcdef")
	return strings.HasSuffix(stem, "+0x") || strings.HasSuffix(stem, " at 0x")
}
