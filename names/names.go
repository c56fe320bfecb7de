// Package names demangles a symbol's name, whichever language it comes from:
// Swift, Haskell, C++ or Rust. It accepts the extra underscore that Mach-O puts first.
package names

import (
	"strings"

	foreign "github.com/ianlancetaylor/demangle"

	"github.com/bonnet/bonnet/swift/demangle"
)

// A Language is a language whose names are mangled.
type Language uint8

// The languages. A C or Objective-C name is not mangled, and so is Unknown.
const (
	Unknown Language = iota
	Swift
	CPlusPlus
	Rust
	Haskell
)

// String returns the language's usual name.
func (l Language) String() string {
	switch l {
	case Swift:
		return "Swift"
	case CPlusPlus:
		return "C++"
	case Rust:
		return "Rust"
	case Haskell:
		return "Haskell"
	}
	return "unknown"
}

// LanguageOf tells a name's language from its form, without checking the whole
// of it: a name that only starts like a mangled one may not demangle.
func LanguageOf(name string) Language {
	language, _ := identify(name)
	return language
}

// identify returns a name's language, and the name without Mach-O's underscore.
func identify(name string) (Language, string) {
	if language := languageOfExact(name); language != Unknown {
		return language, name
	}
	if bare, ok := strings.CutPrefix(name, "_"); ok {
		return languageOfExact(bare), bare
	}
	return Unknown, name
}

func languageOfExact(name string) Language {
	switch {
	case demangle.IsMangled(name):
		return Swift
	case isRust(name):
		return Rust
	case strings.HasPrefix(name, "_Z"), strings.HasPrefix(name, "___Z"): // the second is a block
		return CPlusPlus
	case isHaskell(name):
		return Haskell
	}
	return Unknown
}

// isRust recognises both of Rust's manglings. The legacy one is a C++ nested
// name whose last part is "h" and sixteen hex digits.
func isRust(name string) bool {
	if path, ok := strings.CutPrefix(name, "_R"); ok {
		const pathTags = "CMXYNI"
		return path != "" && strings.IndexByte(pathTags, path[0]) >= 0
	}
	if !strings.HasPrefix(name, "_ZN") {
		return false
	}
	if suffix := strings.LastIndex(name, "E."); suffix > 0 {
		name = name[:suffix+1]
	}
	const hashPart = len("17h0123456789abcdefE")
	last := name[max(len(name)-hashPart, 0):]
	return len(last) == hashPart && strings.HasPrefix(last, "17h") &&
		strings.TrimLeft(last[len("17h"):], "0123456789abcdef") == "E"
}

// A Demangler demangles names one after another, in memory that it reuses. The
// zero value is ready to use. It must not be used by two goroutines at once.
type Demangler struct {
	// Options says how Swift names are printed.
	Options demangle.Options

	swift demangle.Demangler
}

// Append appends the demangled form of name to dst. If name is not mangled, or
// not validly, it returns dst as it was and false.
func (d *Demangler) Append(dst []byte, name string) (out []byte, ok bool) {
	language, bare := identify(name)
	if language != Swift {
		return AppendForeign(dst, name)
	}
	d.swift.Reset()
	tree, err := d.swift.Parse(bare)
	if err != nil {
		return dst, false
	}
	out, err = d.Options.Append(dst, tree)
	return out, err == nil && len(out) > len(dst)
}

// Limits on a C++ or Rust name. Real names stay far below them.
const (
	maxForeignName       = 16 << 10
	maxForeignOutputBits = 20
)

// AppendForeign is [Demangler.Append] for every language but Swift. It is safe
// for concurrent use, and suits [demangle.Filter]'s Foreign field.
func AppendForeign(dst []byte, name string) (out []byte, ok bool) {
	language, bare := identify(name)
	if language == Haskell {
		return AppendHaskell(dst, bare)
	}
	if language == Unknown || language == Swift || len(bare) > maxForeignName {
		return dst, false
	}
	text, err := foreign.ToString(bare, foreign.MaxLength(maxForeignOutputBits))
	if err != nil || len(text) >= 1<<maxForeignOutputBits { // cut short
		return dst, false
	}
	return append(dst, text...), true
}
