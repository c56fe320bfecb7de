package diff

import (
	"cmp"
	"iter"
	"slices"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

// A unit is one declaration's code, or one specialisation of it: the function with
// its closures, thunks and the parts that follow each await. Which of those a cost
// lands in is up to the optimiser, and their numbers shift with every edit.
type unit struct {
	unitName
	functions []function
	size      uint64
	tally     tally
	heapBytes int64 // The sum of a Haskell function's heap checks.
	generic   bool  // It is not specialised, and reaches its type arguments through tables.
	twin      *unit // The same in the other build; nil if there is none.
}

// A function is one of a build's.
type function struct {
	image.Function
	in *codeReader
}

// A codeReader finds the names and the sites of one program's functions.
type codeReader struct {
	program *program.Program
	table   *program.Table
	finder  *sites.Finder
}

// costs holds the hidden costs of one build.
type costs struct {
	inSum bool   // All its functions count as unnamed.
	blind string // Why calls to the runtime cannot be seen, or "".
	// renaming has been applied to the names of the units.
	renaming renaming

	units map[unitName]*unit
	at    map[location]*unit // By the start of each function.
	// linked has the functions of an archive's objects by their symbols, as the linker would find them.
	linked map[string]*unit
	score  int64
}

// A measured function is one that is not yet part of a unit.
type measured struct {
	names     []unitName // Several, if the linker folded identical functions.
	sites     []place    // Far smaller than a tally, for nearly any function.
	heapBytes int64
	generic   bool
}

func readCosts(programs []*program.Program, inSum bool) (*costs, error) {
	c := &costs{inSum: inSum, units: map[unitName]*unit{}, at: map[location]*unit{}}
	if len(programs) > 1 {
		c.linked = map[string]*unit{}
	}
	for _, p := range programs {
		if err := c.addProgram(p); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *costs) addProgram(p *program.Program) (err error) {
	r := &codeReader{program: p}
	if r.table, err = p.Table(); err != nil {
		return err
	}
	functions, err := p.Functions()
	if err != nil {
		return err
	}
	if r.finder, err = sites.NewFinder(p); err != nil {
		return err
	}
	all, err := r.measureAll(functions, c.inSum)
	if err != nil {
		return err
	}
	c.blind = cmp.Or(c.blind, r.finder.Blind())
	for i := range all {
		if fn := (function{functions[i], r}); c.linked == nil {
			c.add(fn, &all[i])
		} else {
			c.link(fn, &all[i])
		}
	}
	return nil
}

// link adds a function of an archive. Like the linker, it keeps one copy of a weak
// definition, such as a specialisation that several objects have.
func (c *costs) link(fn function, m *measured) {
	symbols, at := fn.symbols(), fn.location()
	if len(symbols) > 0 && symbols[0].Weak && c.linked[symbols[0].Name] != nil {
		c.at[at] = c.linked[symbols[0].Name]
		return
	}
	c.add(fn, m)
	for _, symbol := range symbols {
		if symbol.Name != "" && (symbol.Exported || c.linked[symbol.Name] == nil) {
			c.linked[symbol.Name] = c.at[at]
		}
	}
}

func (fn function) location() location        { return location{fn.in.program, fn.Address} }
func (fn function) symbols() []program.Symbol { return fn.in.table.StartingAt(fn.Address) }

func (r *codeReader) measureAll(functions []image.Function, inSum bool) ([]measured, error) {
	const batch = 64
	all := make([]measured, len(functions))
	return all, parallel.ShareInBatches(len(all), batch, func(mine iter.Seq[int]) error {
		w := measurer{codeReader: r, inSum: inSum}
		for i := range mine {
			w.measure(&all[i], functions[i])
		}
		return nil
	})
}

// A measurer holds the memory that one goroutine reuses.
type measurer struct {
	*codeReader
	inSum bool
	namer namer
	sites []sites.Site
}

// measure leaves m without names if fn is a helper, whose callers have its sites.
func (w *measurer) measure(m *measured, fn image.Function) {
	if w.finder.IsHelper(fn) {
		return
	}
	w.sites = w.finder.AppendSites(w.sites[:0], fn)
	m.sites = make([]place, len(w.sites))
	for i := range w.sites {
		m.sites[i] = placeOf(&w.sites[i])
		if w.program.IsHaskell() {
			m.heapBytes += int64(w.sites[i].Bytes)
		}
	}
	symbols := w.table.StartingAt(fn.Address)
	if w.inSum || len(symbols) == 0 && w.program.IsUserCode("", nil) {
		m.names = []unitName{unnamedUnit}
		return
	}
	usesTables := slices.ContainsFunc(w.sites, func(s sites.Site) bool {
		return s.Kind == sites.WitnessCall || s.Kind == sites.ValueWitness
	})
	for _, symbol := range symbols {
		if name, tree := w.namer.unitOf(symbol); w.program.IsUserCode(symbol.Name, tree) {
			m.names = append(m.names, name)
			m.generic = m.generic || usesTables && name.specialisation == "" && isGeneric(tree)
		}
	}
	slices.SortFunc(m.names, unitName.compare)
}

func (c *costs) add(fn function, m *measured) {
	own := tallyOf(m.sites)
	for i, name := range m.names {
		u := c.units[name]
		if u == nil {
			u = &unit{unitName: name}
			c.units[name] = u
		}
		u.functions, u.size = append(u.functions, fn), u.size+fn.Size
		u.tally.add(&own, 0)
		u.heapBytes += m.heapBytes
		u.generic = u.generic || m.generic
		if i == 0 {
			c.at[fn.location()] = u
			c.score += own.score()
		}
	}
}

// matchUnits gives units their twins: by name, and then, of those that are left, by
// the name without its signature. That follows a function whose signature changed,
// or that lost its specialisation.
func matchUnits(older, newer *costs) {
	for name, u := range older.units {
		if twin := newer.units[name]; twin != nil {
			u.twin, twin.twin = twin, u
		}
	}
	arrived := newer.unmatched()
	for name, units := range older.unmatched() {
		a, b := representative(units), representative(arrived[name])
		if a != nil && b != nil && (a.specialisation == "" || b.specialisation == "" || a.specialisation == b.specialisation) {
			a.twin, b.twin = b, a
		}
	}
}

func (c *costs) unmatched() map[string][]*unit {
	var n namer
	byName := map[string][]*unit{}
	for _, u := range c.units {
		if u.twin != nil {
			continue
		}
		for _, symbol := range u.functions[0].symbols() {
			if name, tree := n.unitOf(symbol); c.renaming.unitName(name) == u.unitName && tree != nil {
				bare := c.renaming.apply(bareName(tree))
				byName[bare] = append(byName[bare], u)
				break
			}
		}
	}
	return byName
}

// representative returns the unit that stands for those of one declaration: the
// costliest specialisation, as that is what callers ran. It is nil for overloads.
func representative(units []*unit) *unit {
	if len(units) == 0 || slices.ContainsFunc(units, func(u *unit) bool { return u.declaration != units[0].declaration }) {
		return nil
	}
	return slices.MinFunc(units, func(a, b *unit) int {
		return cmp.Or(trueFirst(a.specialisation != "", b.specialisation != ""),
			cmp.Compare(b.tally.score(), a.tally.score()), a.compare(b.unitName))
	})
}
