package zcode

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSymbol is the length of the longest symbol that is read, in bytes.
const maxSymbol = 16 << 10

// A Suffix says which of a binding's parts a symbol names.
type Suffix string

// The suffixes.
const (
	Info             Suffix = "_info"
	Entry            Suffix = "_entry"
	Closure          Suffix = "_closure"
	ConstructorInfo  Suffix = "_con_info"
	ConstructorEntry Suffix = "_con_entry"
	Slow             Suffix = "_slow"
	Bytes            Suffix = "_bytes"
	SRT              Suffix = "_srt"
	ClosureTable     Suffix = "_closure_tbl"
)

// suffixes has each suffix before any other that it ends with.
var suffixes = [...]struct {
	Suffix
	label, meaning string
}{
	{Closure, "closure of ", "its static closure: the value that other code points at"},
	{ConstructorInfo, "constructor table of ", "the info table that every value built with this constructor points at"},
	{Info, "", "its code, with its info table just before it"},
	{Bytes, "bytes of ", "the bytes of a string literal"},
	{Slow, "slow entry of ", "its slow entry, which takes the arguments from the stack, for calls through the runtime"},
	{ClosureTable, "closure table of ", "an enumeration's constructors by tag, for tagToEnum#"},
	{ConstructorEntry, "constructor entry of ", "the code that runs when a value built with this constructor is entered"},
	{Entry, "", "its code, where info tables are kept apart from code"},
	{SRT, "reference table of ", "its static reference table: the top-level values that its code keeps alive"},
}

// A Symbol is the name of a symbol, taken apart. The parts are still encoded, and
// are borrowed from the name.
type Symbol struct {
	unit, module, name string
	unique             string // What tells a local binding from others of its name.
	Suffix             Suffix
}

// Parse takes a name apart, if it has the form of a Haskell symbol. A C name such as
// Curl_get_info has that form too: see [Symbol.Certain].
func Parse(name string) (s Symbol, ok bool) {
	if name == "" || len(name) > maxSymbol || !isAlphanumeric(name[0]) {
		return Symbol{}, false
	}
	for i := range suffixes {
		suffix := suffixes[i].Suffix
		if stem, found := strings.CutSuffix(name, string(suffix)); found {
			if s, ok = parseStem(stem); ok {
				s.Suffix = suffix
				return s, s.Certain() || !s.looksLikeC()
			}
		}
	}
	return Symbol{}, false
}

func parseStem(stem string) (s Symbol, ok bool) {
	first, rest, _ := strings.Cut(stem, "_")
	second, tail, hasThird := strings.Cut(rest, "_")
	if hasThird && isModule(second) {
		s.unit, s.module, rest = first, second, tail
	} else if s.module = first; !isModule(first) {
		return Symbol{}, false
	}
	var isLocal bool
	if s.name, s.unique, isLocal = strings.Cut(rest, "_"); isLocal && !isUnique(s.unique) {
		return Symbol{}, false
	}
	// The runtime's own symbols start with stg_, and are not encoded.
	return s, s.name != "" && s.unit != "stg" && isEncoded(s.unit) && isEncoded(s.name)
}

// scratchSize is room on the stack for nearly any decoded part.
const scratchSize = 128

func isEncoded(s string) bool {
	var scratch [scratchSize]byte
	_, ok := appendDecoded(scratch[:0], s)
	return ok
}

// isModule reports whether s encodes capitalised words joined by dots, or :Main.
func isModule(s string) bool {
	var scratch [scratchSize]byte
	plain, ok := appendDecoded(scratch[:0], s)
	if s == "ZCMain" || !ok {
		return ok
	}
	for at := range len(plain) + 1 {
		if at > 0 && plain[at-1] != '.' {
			continue
		}
		if first, _ := utf8.DecodeRune(plain[at:]); !unicode.IsUpper(first) {
			return false
		}
	}
	return true
}

// isUnique reports whether s is a letter for a pass of the compiler, then a number in base 62.
func isUnique(s string) bool {
	isOther := func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(byte(r)) }
	return len(s) >= 2 && isLower(s[0]) && !strings.ContainsFunc(s, isOther)
}

// looksLikeC spots the likes of RAND_priv_bytes, and of Curl_get_host_info.
func (s Symbol) looksLikeC() bool {
	const shortestPrefix = 3
	return len(s.module) >= shortestPrefix && strings.ToUpper(s.module) == s.module ||
		s.unique != "" && !strings.ContainsFunc(s.unique, func(r rune) bool { return !unicode.IsLower(r) })
}

// Certain reports whether the symbol shows a sign that no C name would: a dot in its
// module, a package's version, a generated name, or a module or package that GHC fixes.
// Others are to be believed only in a Haskell program.
func (s Symbol) Certain() bool {
	return strings.Contains(s.module, "zi") || s.module == "Main" || s.module == "ZCMain" || s.unit == "base" ||
		strings.Contains(s.unit, "zm") || strings.HasPrefix(s.name, "zd")
}

// Package returns the unit id, such as "base" or "containers-0.6.7".
func (s Symbol) Package() string {
	if s.unit == "" {
		return "main"
	}
	return decoded(s.unit)
}

// Module returns the module, such as "GHC.Base".
func (s Symbol) Module() string { return decoded(s.module) }

// SameModule reports whether two symbols are of one module of one package, without decoding them.
func (s Symbol) SameModule(other Symbol) bool {
	return s.module == other.module && s.unit == other.unit
}

// Name returns the binding's own name, such as "++" or "$wgo".
func (s Symbol) Name() string { return decoded(s.name) }

func decoded(part string) string {
	plain, _ := Decode(part) // Parse has checked it.
	return plain
}

// AppendQualified appends the module and the name: "GHC.Base.++".
func (s Symbol) AppendQualified(dst []byte) []byte {
	dst, _ = appendDecoded(dst, s.module)
	dst, _ = appendDecoded(append(dst, '.'), s.name)
	if s.unique != "" {
		dst = append(append(dst, '_'), s.unique...)
	}
	return dst
}

// Append appends the symbol as people read it. Code goes by its qualified name alone,
// and the rest as in "closure of GHC.Base.++".
func (s Symbol) Append(dst []byte) []byte {
	label, _ := s.Suffix.describe()
	return s.AppendQualified(append(dst, label...))
}

// String returns what Append appends.
func (s Symbol) String() string { return string(s.Append(nil)) }

func (s Suffix) describe() (label, meaning string) {
	for i := range suffixes {
		if known := &suffixes[i]; known.Suffix == s {
			return known.label, known.meaning
		}
	}
	return "", ""
}

// Mangle returns the symbol that GHC gives to a part of a top-level binding.
func Mangle(unit, module, name string, suffix Suffix) string {
	symbol := Encode(module) + "_" + Encode(name) + string(suffix)
	if unit == "main" {
		return symbol
	}
	return Encode(unit) + "_" + symbol
}
