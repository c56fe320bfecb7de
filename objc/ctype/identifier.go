package ctype

import "strings"

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$'
}

// IsIdentifier reports whether name has the form of an identifier in ASCII. It
// may be a keyword.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		if !isWordByte(name[i]) {
			return false
		}
	}
	return name != "" && (name[0] < '0' || name[0] > '9')
}

// IsSelector reports whether source can spell selector, as it cannot ".cxx_destruct".
func IsSelector(selector string) bool {
	for label := range strings.SplitSeq(selector, ":") {
		if label != "" && !IsIdentifier(label) {
			return false
		}
	}
	return IsIdentifier(selector) || strings.HasSuffix(selector, ":")
}

// Identifier returns name, changed if C could not declare it. A character beyond
// ASCII is spelled by its bytes, so that such names stay apart.
func Identifier(name string) string {
	switch name {
	case "asm", "auto", "bool", "break", "case", "char", "const", "continue", "default", "do", "double", "else",
		"enum", "extern", "false", "float", "for", "goto", "if", "inline", "int", "long", "nil", "register",
		"restrict", "return", "short", "signed", "sizeof", "static", "struct", "switch", "true", "typedef",
		"typeof", "union", "unsigned", "void", "volatile", "while":
		return name + "_"
	}
	if IsIdentifier(name) {
		return name
	}
	const hex = "0123456789ABCDEF"
	var text []byte
	if name == "" || '0' <= name[0] && name[0] <= '9' {
		text = append(text, '_')
	}
	for _, c := range []byte(name) {
		switch {
		case isWordByte(c):
			text = append(text, c)
		case c >= 0x80:
			text = append(text, '_', hex[c>>4], hex[c&0xf])
		default:
			text = append(text, '_')
		}
	}
	return string(text)
}
