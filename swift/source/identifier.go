package source

import (
	"strings"
	"unicode/utf8"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// Name returns the text of a declaration's name node, and whether the
// declaration is private.
func Name(n *demangle.Node) (name string, private bool) {
	if n == nil {
		return "", false
	}
	switch n.Kind {
	case demangle.PrivateDeclName: // a private initialiser has only the discriminator
		name, _ = Name(n.Child(1))
		return name, true
	case demangle.LocalDeclName:
		return Name(n.Child(1))
	case demangle.RelatedEntityDeclName: // such as the error struct made for a C enum
		name, _ = Name(n.Child(1))
		return name + "_related_" + n.Child(0).Text, false
	}
	return n.Text, false
}

// StdlibName returns the name of the standard library's top-level declaration
// that the type n is, such as "Optional", or "".
func StdlibName(n *demangle.Node) string {
	if n = metadata.Unwrap(n); metadata.IsBound(n) {
		n = metadata.Unwrap(n.Child(0))
	}
	if !metadata.IsDeclaration(n) || n.Child(0).Kind != demangle.Module || n.Child(0).Text != "Swift" {
		return ""
	}
	return n.Child(1).Text
}

// Identifier returns name, between backticks if it is not a plain identifier.
func Identifier(name string) string {
	if isKeyword(name) || !isPlain(name) {
		return quote(name)
	}
	return name
}

// TypeIdentifier is [Identifier] for the name of a type.
func TypeIdentifier(name string) string {
	if name == "Type" || name == "Protocol" {
		return quote(name)
	}
	return Identifier(name)
}

// label is Identifier for an argument label, which may be almost any keyword.
func label(name string) string {
	if name == "inout" || name == "var" || name == "let" || !isPlain(name) {
		return quote(name)
	}
	return name
}

// quote writes a raw identifier. The compiler stores one with its backticks,
// and with no-break spaces for its spaces.
func quote(name string) string {
	name = Unquote(name)
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}

func isPlain(name string) bool {
	for i := range len(name) {
		if !isWordByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isKeyword(name string) bool {
	switch name {
	case "Any", "Self", "as", "associatedtype", "break", "case", "catch", "class", "continue", "default", "defer",
		"deinit", "do", "else", "enum", "extension", "fallthrough", "false", "fileprivate", "for", "func", "guard",
		"if", "import", "in", "init", "inout", "internal", "is", "let", "nil", "operator", "precedencegroup",
		"private", "protocol", "public", "repeat", "rethrows", "return", "self", "static", "struct", "subscript",
		"super", "switch", "throw", "throws", "true", "try", "typealias", "var", "where", "while":
		return true
	}
	return false
}
