package zcode

import "strings"

// An Origin says why the compiler made a binding.
type Origin uint8

// The origins.
const (
	Written    Origin = iota // It is in the source, or was lifted out of what is.
	Worker                   // The unboxed half of a function.
	Dictionary               // An instance, or one of its methods.
	Typeable                 // Part of the description of a type or a module.
	Generated                // Any other helper.
)

// prefixes are those of GHC.Types.Name.Occurrence, encoded, each before any that it starts with.
var prefixes = [...]struct {
	text    string
	origin  Origin
	meaning string
}{
	{"zdtrModule", Typeable, "the module's package and name, for Typeable and call stacks"},
	{"zdtczq", Typeable, "the Typeable record of a data constructor"},
	{"zdtc", Typeable, "the Typeable record of a type or class"},
	{"zdkrep", Typeable, "part of a kind, in a Typeable record"},
	{"zdcon2tag", Generated, "gives a constructor's tag, for a derived instance"},
	{"zdtag2con", Generated, "gives the constructor with a tag, for a derived instance"},
	{"zdmaxtag", Generated, "a type's last tag, for a derived instance"},
	{"zdsel", Generated, "the selector of a record's field"},
	{"zddm", Generated, "a class's default for a method"},
	{"zdgdm", Generated, "a class's generic default for a method"},
	{"zdd", Dictionary, "a dictionary that the compiler built to meet a constraint"},
	{"zdf", Dictionary, "an instance's dictionary of methods, named for the class and then the type"},
	{"zdcp", Dictionary, "an instance's dictionary for a superclass"},
	{"zdc", Generated, "an instance's implementation of a method"},
	{"zdp", Generated, "selects a superclass, by number, from a class's dictionary"},
	{"zdw", Worker, "a worker: the function's body, with strict arguments and results unboxed"},
	{"zds", Generated, "a copy specialised to known types or constructors"},
	{"zdW", Generated, "a constructor's wrapper, which evaluates and unpacks its strict fields"},
	{"zdm", Generated, "a pattern synonym's matcher"},
	{"zdb", Generated, "a pattern synonym's builder"},
	{"zdj", Generated, "a join point: code that several branches share"},
	{"zdt", Generated, "the DataType of a derived Data instance"},
	{"CZC", Dictionary, "the constructor of a class's dictionaries"},
}

// cutPrefix finds the prefix that an encoded name starts with. Operators such as $> have none.
func cutPrefix(name string) (index int, rest string, ok bool) {
	for i := range prefixes {
		rest, ok := strings.CutPrefix(name, prefixes[i].text)
		// A method's own name may start with p, but a superclass has a number.
		if ok && (prefixes[i].text != "zdcp" || rest != "" && isDigit(rest[0])) {
			return i, rest, true
		}
	}
	return 0, name, false
}

// methodSeparator joins an instance to what was lifted out of it: $fEqT_$c==.
const methodSeparator = "zuzd"

// Origin returns why the binding exists, by its outermost prefix.
func (s Symbol) Origin() Origin {
	i, _, ok := cutPrefix(s.name)
	switch {
	case !ok:
		return Written
	case prefixes[i].origin == Dictionary && strings.Contains(s.name, methodSeparator):
		return Generated
	}
	return prefixes[i].origin
}

// A Piece is one part of a symbol, with its meaning in plain words.
type Piece struct {
	Offset  int    `json:"offset"` // In bytes, from the start of the symbol.
	Text    string `json:"text"`
	Meaning string `json:"meaning"`
	Result  string `json:"result,omitempty"` // The text, decoded, if that differs.
}

// Explain returns the pieces of the symbol, which together spell all of it.
func (s Symbol) Explain() []Piece {
	var e explanation
	if s.unit != "" {
		e.add(s.unit, "_", "the package")
	}
	if s.module == "ZCMain" {
		e.add(s.module, "_", "the module that GHC makes up to hold the program's entry point")
	} else {
		e.add(s.module, "_", "the module")
	}
	e.addName(s.name)
	if s.unique != "" {
		e.addPlain("_"+s.unique, "tells this local binding from others of its name")
	}
	_, meaning := s.Suffix.describe()
	e.addPlain(string(s.Suffix), meaning)
	return e.pieces
}

type explanation struct {
	pieces []Piece
	offset int
}

func (e *explanation) addPlain(text, meaning string) {
	e.pieces = append(e.pieces, Piece{Offset: e.offset, Text: text, Meaning: meaning})
	e.offset += len(text)
}

func (e *explanation) add(encoded, separator, meaning string) {
	e.addPlain(encoded+separator, meaning)
	if plain := decoded(encoded); plain != encoded {
		e.pieces[len(e.pieces)-1].Result = plain
	}
}

func (e *explanation) addName(name string) {
	for name != "" {
		if i, rest, ok := cutPrefix(name); ok {
			e.add(prefixes[i].text, "", prefixes[i].meaning)
			name = rest
			continue
		}
		owner, inner, found := strings.Cut(name, methodSeparator)
		if !found || owner == "" || !isEncoded(owner) {
			e.add(name, "", "the name")
			return
		}
		e.add(owner, "", "the name")
		e.add("zu", "", "what follows was lifted out of that")
		name = "zd" + inner
	}
}
