package lookup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A Place is where an address lies in its symbol or function, and in the source.
type Place struct {
	Query  memory.Address `json:"query"`  // The address as it was given.
	Offset *uint64        `json:"offset"` // nil if neither a symbol nor a function holds it.
	File   *string        `json:"file"`   // nil without DWARF.
	Line   *int           `json:"line"`   // nil too in code that the compiler made up.
	Column *int           `json:"column"`
}

// A Location is all that is known about one address.
type Location struct {
	Place
	Address  memory.Address  `json:"address"` // In the file, whatever the load address.
	Section  *string         `json:"section"`
	Function *memory.Address `json:"function"` // The start of the function that holds it.
	Symbol   *Symbol         `json:"symbol"`
	// Aliases are the symbol's other names. The linker merges identical
	// functions, so any of them may be the one that ran.
	Aliases []string `json:"aliases"`
	Reason  string   `json:"reason,omitempty"` // Why there is no symbol.
	// Frames are the functions that are running there, the innermost first. Each
	// was inlined into the next. There are none without DWARF.
	Frames []Frame `json:"frames"`
}

// A Frame is a function, and the place in the source that it has got to.
type Frame struct {
	Name    *string `json:"name"` // Mangled. nil if the DWARF gives none.
	Display *string `json:"display"`
	File    *string `json:"file"`
	Line    *int    `json:"line"`
	Column  *int    `json:"column"`
}

// ParseAddress reads hexadecimal with or without "0x", as nm prints it without.
func ParseAddress(text string) (memory.Address, error) {
	value, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x"), 16, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a hexadecimal address", text)
	}
	return memory.Address(value), nil
}

// Addresses says what is at each address. The load address is where the image's
// header was in memory, as a crash log gives it; for addresses in the file, it
// is the image's Base.
func Addresses(p *program.Program, addresses []memory.Address, loadAddress memory.Address) (*Report, error) {
	table, err := p.Table()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	r := newReport(p)
	r.Searched = len(table.Symbols)
	for _, query := range addresses {
		location := locate(p, table, query, query-loadAddress+p.Image.Base)
		if location.Symbol != nil {
			r.Symbols = append(r.Symbols, *location.Symbol)
		}
		r.Addresses = append(r.Addresses, location)
	}
	r.Problems = p.Problems()
	return r, nil
}

func locate(p *program.Program, table *program.Table, query, addr memory.Address) Location {
	l := Location{Place: Place{Query: query}, Address: addr, Aliases: []string{}, Frames: []Frame{}}
	c := new(candidate)
	if position, ok := p.Source().Position(addr); ok {
		l.File, l.Line, l.Column = &position.File, optional.Of(position.Line), optional.Of(position.Column)
	}
	for _, f := range p.Source().Frames(addr) {
		c.set(p.Own(image.Symbol{Name: f.Function}))
		l.Frames = append(l.Frames, Frame{optional.Of(f.Function), optional.Of(string(c.display)), optional.Of(f.File), optional.Of(f.Line), optional.Of(f.Column)})
	}
	if section := p.Image.SectionAt(addr); section != nil {
		l.Section = &section.Name
	}
	if function, ok := table.Function(addr); ok {
		l.Function, l.Offset = &function.Address, new(uint64(addr-function.Address))
	}
	symbols := table.Containing(addr)
	if len(symbols) == 0 {
		l.Reason = l.whyUnnamed(p.Image, table.Preceding(addr))
		return l
	}
	l.Offset = new(uint64(addr - symbols[0].Address))
	c.set(symbols[0])
	l.Symbol = new(c.result(p))
	l.Symbol.Place = new(l.Place)
	for _, alias := range symbols[1:] {
		c.set(alias)
		l.Aliases = append(l.Aliases, string(c.display))
	}
	return l
}

func (l *Location) whyUnnamed(img *image.Image, preceding []program.Symbol) string {
	switch imported, isImport := img.ImportAt(l.Address); {
	case isImport:
		return fmt.Sprintf("stands for %s, which another file defines", program.Symbol{Symbol: image.Symbol{Name: imported.Symbol}})
	case l.Function != nil:
		return fmt.Sprintf("in an unnamed function at %s", *l.Function)
	case len(preceding) > 0:
		return fmt.Sprintf("in %s, %d bytes past the start of %s, whose end is unknown",
			*l.Section, l.Address-preceding[0].Address, preceding[0])
	case l.Section != nil:
		return fmt.Sprintf("in %s, where no symbol covers it", *l.Section)
	case slices.ContainsFunc(img.Segments, func(s *image.Segment) bool { return s.Readable && uint64(l.Address-s.Address) < s.Size }):
		return "in the image, where no symbol covers it"
	case l.Query == l.Address:
		return "outside the image; an address from a running program needs its load address"
	}
	return fmt.Sprintf("outside the image, at %s by that load address", l.Address)
}
