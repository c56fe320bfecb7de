package ghc

import (
	"github.com/bonnet/bonnet/memory"
)

// A Module is the static closure, $trModule, in which a module states its name. Its
// names are borrowed.
type Module struct {
	Package string // The unit id.
	Name    string
	Closure memory.Address
}

// Modules returns the modules whose closures the image holds, in the order of its data.
// A linker that drops unused sections leaves few of them.
func (c *Catalog) Modules() (modules []Module) {
	r := records{image: c.image, tables: map[memory.Address]*Constructor{}}
	for _, constructor := range c.Constructors() {
		if name := constructor.Name.Name; name == "Module" || name == "TrNameS" {
			r.tables[constructor.Table.Info] = constructor
		}
	}
	for _, section := range c.image.Sections {
		if !holdsClosures(section) {
			continue
		}
		for at := range int64(len(c.image.Contents(section)) / memory.WordSize) {
			closure := memory.Pointer{Address: section.Address.Add(at * memory.WordSize)}
			if r.constructor(closure) != "Module" {
				continue
			}
			if m := (Module{r.text(r.field(closure, 0)), r.text(r.field(closure, 1)), closure.Address}); m.Package != "" && m.Name != "" {
				modules = append(modules, m)
			}
		}
	}
	return modules
}
