package trace

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/unwind"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
)

// What the stub is told of each function.
const (
	markLibrary = 1 << iota // Its allocations are charged to its caller.
	markHelper              // So are its retains and releases.
	markOnly                // It matches [Options.Only].
)

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// isSystemFile reports whether a library comes with Swift or with Linux.
func isSystemFile(file string) bool {
	name, _, _ := strings.Cut(path.Base(file), ".so")
	library, isLibrary := strings.CutPrefix(name, "lib")
	module, isSwift := strings.CutPrefix(library, "swift")
	return isLibrary && (isSystemModule(library) || isSwift && isSystemModule(module)) ||
		slices.Contains([]string{"libswiftCore", "libdispatch", "libBlocksRuntime", "libc", "libpthread", "libstdc++", "ld-linux-x86-64"}, name)
}

func isSystemModule(module string) bool {
	switch module {
	case "Swift", "SwiftOnoneSupport", "_Concurrency", "_StringProcessing", "_RegexParser", "RegexBuilder", "Synchronization",
		"Observation", "Distributed", "_Differentiation", "Dispatch", "Glibc", "Foundation", "FoundationEssentials",
		"FoundationInternationalization", "FoundationNetworking", "FoundationXML", "_FoundationCollections":
		return true
	}
	return false
}

// A classifier gives functions their marks.
type classifier struct {
	only    *regexp.Regexp
	matched int
	speller program.Speller
	display []byte
}

// isHelper reports whether a function only retains or releases for its caller.
func isHelper(name string) bool {
	if hasPrefix(name, "swift_bridgeObject", "swift_nonatomic_bridgeObject", "swift_errorRe", "swift_makeBoxUnique", "__swift_") {
		return true
	}
	// An outlined operation ends in WO and a letter, and a merged function in Tm.
	name = strings.TrimSuffix(name, "Tm")
	return strings.HasPrefix(name, "$s") && strings.HasSuffix(name[:len(name)-1], "WO")
}

// mayBeLibrary spares most of the user's functions from being demangled.
func mayBeLibrary(name string) bool {
	rest, isSwift := strings.CutPrefix(name, "$s")
	return isSwift && (strings.Contains(rest, "fC") ||
		hasPrefix(strings.TrimLeft(rest, "0123456789"), "s", "S", "_", "Foundation", "Dispatch", "RegexBuilder", "Observation"))
}

func (c *classifier) classify(s program.Symbol, system bool) (bits uint8) {
	if isHelper(s.Name) {
		bits |= markHelper
	}
	// A static runtime, and the library's specialised generics, lie in the user's own files.
	if system || hasPrefix(s.Name, "swift_", "_swift_", "_ZN5swift", "_ZL", "_dispatch_") {
		bits |= markLibrary
	}
	if c.only == nil && (bits != 0 || !s.Recovered() && !mayBeLibrary(s.Name)) {
		return bits
	}
	display, tree := c.speller.Append(c.display[:0], s)
	c.display = display
	if tree != nil && (isSystemModule(names.OwnerOf(tree).Module) || strings.Contains(string(display), ".__allocating_init(")) {
		bits |= markLibrary
	}
	if c.only != nil && (c.only.Match(display) || c.only.MatchString(s.Name)) {
		bits |= markOnly
		c.matched++
	}
	return bits
}

// candidates returns, by address, the symbols whose marks may differ from their file's.
// The target is waiting, so a system's library is spared the recovery of its lost names.
func (c *classifier) candidates(p *program.Program, system bool) (symbols []program.Symbol, _ error) {
	if !system || c.only != nil {
		table, err := p.Table()
		if err != nil {
			return nil, err
		}
		return table.Symbols, nil
	}
	own, err := p.Image.Symbols()
	for _, s := range own {
		if isHelper(s.Name) {
			symbols = append(symbols, p.Own(s))
		}
	}
	slices.SortFunc(symbols, func(a, b program.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	return symbols, err
}

// marks returns those of a program that the target has loaded from file.
func (c *classifier) marks(p *program.Program, file string) (marks []unwind.Mark, err error) {
	system, done := isSystemFile(file), p.Image.Base
	symbols, err := c.candidates(p, system)
	if err != nil {
		return nil, err
	}
	unnamed := func(f image.Function) {
		if system {
			marks = append(marks, unwind.Mark{Function: f, Bits: markLibrary})
		}
	}
	for _, s := range symbols {
		if !s.Code {
			continue
		}
		bits := c.classify(s, system)
		if last := len(marks) - 1; last >= 0 && marks[last].Address == s.Address {
			marks[last].Bits |= bits // An alias.
			continue
		}
		if bits == 0 || s.Address < done {
			continue
		}
		f := s.Symbol
		bounds := image.Function{Address: f.Address, Size: f.Size}
		if f.Size == 0 {
			table, err := p.Table()
			if err != nil {
				return nil, err
			}
			bounds, _, _ = table.Bounds(f.Address)
		}
		if bounds.Address == f.Address {
			unnamed(image.Function{Address: done, Size: uint64(f.Address - done)})
			marks, done = append(marks, unwind.Mark{Function: bounds, Bits: bits}), bounds.End()
		}
	}
	unnamed(image.Function{Address: done, Size: 1 << 31})
	return marks, nil
}
