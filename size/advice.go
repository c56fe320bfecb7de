package size

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// Advice is what could be made smaller.
type Advice struct {
	// Symbols and DebugInfo are the bytes that stripping would remove from linked images.
	Symbols   uint64 `json:"strippable_symbol_bytes"`
	DebugInfo uint64 `json:"strippable_debug_bytes"`

	Specialisations  Ranking `json:"specialisations"`   // By generic function, counting its copies.
	Conformances     Ranking `json:"conformances"`      // Those that the compiler can write.
	DuplicateStrings Ranking `json:"duplicate_strings"` // The bytes are those of all copies but one.

	// Topics puts the same in words, and leaves out what would save nothing.
	Topics []Topic `json:"topics"`
}

// A Topic is one way to make a file smaller.
type Topic struct {
	File    uint64 `json:"file_bytes"`
	What    string `json:"what"` // What the bytes are: "debug info".
	Remedy  string `json:"remedy"`
	Largest []Item `json:"largest,omitempty"`
	AreText bool   `json:"are_text,omitempty"` // The items' names are strings of the program's.
}

// A Ranking is the largest few of a list, and the sum of it all.
type Ranking struct {
	File    uint64 `json:"file_bytes"`
	Count   int    `json:"count"`
	Largest []Item `json:"largest"`
}

// An Item is a generic function, a conformance or a string.
type Item struct {
	Name   string `json:"name"`
	File   uint64 `json:"file_bytes"`
	Copies int    `json:"copies,omitempty"`
}

// A conformance is a type's to a protocol whose requirements the compiler can write.
type conformance struct{ typ, protocol string }

const codingKeys = "CodingKeys"

// synthesisedAs returns the name under which a standard protocol is reported, or "".
func synthesisedAs(protocol string) string {
	switch strings.TrimPrefix(protocol, "Swift.") {
	case "Encodable", "Decodable":
		return "Codable"
	case "Hashable":
		return "Hashable"
	case "Equatable":
		return "Equatable"
	}
	return ""
}

// conformanceOf counts all of a CodingKeys type towards the type around it. Records give
// types only as text.
func conformanceOf(typ, protocol string) conformance {
	if dot := strings.LastIndexByte(typ, '.'); dot > 0 && strings.Contains(typ[dot:], codingKeys) {
		return conformance{typ[:dot], "Codable"}
	}
	if protocol = synthesisedAs(protocol); protocol == "" || typ == "" {
		return conformance{}
	}
	return conformance{typ, protocol}
}

// An adviser gathers advice over any number of images.
type adviser struct {
	savings
	generics, conformances items
}

// savings are the advice that is of whole images, and not of any owner's bytes.
type savings struct {
	symbols, debugInfo, bitcode uint64
	duplicates                  items
}

type items map[string]*Item

func (list *items) add(name string, size uint64, copies int) {
	item := (*list)[name]
	if item == nil {
		if *list == nil {
			*list = items{}
		}
		item = &Item{Name: strings.Clone(name)}
		(*list)[item.Name] = item
	}
	item.File += size
	item.Copies += copies
}

func (list *items) rank() Ranking {
	const shown = 10
	r := Ranking{Count: len(*list), Largest: make([]Item, 0, len(*list))}
	for _, item := range *list {
		r.File, r.Largest = r.File+item.File, append(r.Largest, *item)
	}
	slices.SortFunc(r.Largest, func(a, b Item) int {
		if a.File != b.File {
			return cmp.Compare(b.File, a.File)
		}
		return strings.Compare(a.Name, b.Name)
	})
	r.Largest = r.Largest[:min(shown, r.Count)]
	return r
}

func (a *adviser) add(l *label, size uint64) {
	if l.generic != "" {
		a.generics.add(l.generic, size, 1)
	}
	if c := l.conformance; c.protocol != "" && size > 0 {
		a.conformances.add(c.typ+": "+c.protocol, size, 0)
	}
}

func (a *adviser) advice() *Advice {
	generics, conformances, duplicates := a.generics.rank(), a.conformances.rank(), a.duplicates.rank()
	topics := []Topic{
		{
			File: a.symbols, What: "symbols that the loader does not need",
			Remedy: "Ship a stripped copy (strip -x for Apple's systems), and keep this one or its dSYM for crash logs.",
		},
		{
			File: a.debugInfo, What: "debug info",
			Remedy: "Move it to a file of its own: objcopy --only-keep-debug, and then strip.",
		},
		{
			File: a.bitcode, What: "embedded bitcode",
			Remedy: "It never runs, and the App Store no longer takes it. Build without -fembed-bitcode, or use bitcode_strip -r.",
		},
		{
			File: generics.File, What: "specialisations of " + generics.counted("generic function"), Largest: generics.Largest,
			Remedy: "Try -Osize, or move the work that does not depend on the type out of the generic function.",
		},
		{
			File: conformances.File, What: conformances.counted("conformance") + " that the compiler can synthesise",
			Remedy:  "Drop those that nothing uses, and declare only Decodable or Encodable where one will do.",
			Largest: conformances.Largest,
		},
		{
			File: duplicates.File, What: "further copies of " + duplicates.counted("string"), Largest: duplicates.Largest, AreText: true,
			Remedy: "The linker did not merge them. Define each once, or build with whole-module or link-time optimisation.",
		},
	}
	return &Advice{
		Symbols: a.symbols, DebugInfo: a.debugInfo, Specialisations: generics, Conformances: conformances, DuplicateStrings: duplicates,
		Topics: slices.DeleteFunc(topics, func(t Topic) bool { return t.File == 0 }),
	}
}

func (r Ranking) counted(noun string) string {
	if r.Count != 1 {
		noun += "s"
	}
	return strconv.Itoa(r.Count) + " " + noun
}

// findBitcode counts the sections that hold the program over again, as LLVM's IR.
func (a *savings) findBitcode(img *image.Image) {
	for _, s := range img.Sections {
		if s.Segment == "__LLVM" && (s.Name == "__bitcode" || s.Name == "__bundle") {
			a.bitcode += s.FileSize
		}
	}
}

// findStrippable is given the bytes of the symbol tables that must stay.
func (a *savings) findStrippable(img *image.Image, regions []*region, needed uint64) {
	if img.Kind == image.Object || img.Kind == image.DebugFile {
		return
	}
	var symbols uint64
	for _, r := range regions {
		switch {
		case r.Loaded, r.Name == ".gnu_debuglink":
		case r.kind == KindSymbols:
			symbols += r.FileSize
		case r.kind == KindDebug:
			a.debugInfo += r.FileSize
		}
	}
	const alignment = 64 // A stripped table still has its padding, and a marker.
	if symbols > needed+alignment {
		a.symbols += symbols - needed
	}
}

// findDuplicates looks for text that one section of literals holds more than once.
func (a *savings) findDuplicates(img *image.Image, regions []*region) {
	const shortest = 16 // Swift keeps shorter text in the code, and other data can pass for it.
	for _, r := range regions {
		if r.Name != "__cstring" && !strings.HasPrefix(r.Name, ".rodata") {
			continue
		}
		copies := map[string]int{}
		for text := range bytes.SplitSeq(img.Data[min(r.Offset, uint64(len(img.Data))):][:r.FileSize], []byte{0}) {
			if len(text) >= shortest && isText(text) {
				copies[memory.String(text)]++
			}
		}
		for text, n := range copies {
			if n > 1 {
				a.duplicates.add(text, uint64(n-1)*uint64(len(text)+1), n)
			}
		}
	}
}

func isText(data []byte) bool {
	return !bytes.ContainsFunc(data, func(r rune) bool {
		return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
	})
}
