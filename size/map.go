package size

import (
	"slices"

	"github.com/bonnet/bonnet/program"
)

// A Map is the owner of each byte of one program, from which any number of reports are
// made without reading it again. It borrows from the program, and is safe for concurrent use.
type Map struct {
	path, covers string
	shares       []share
	savings      savings
	problems     []string
}

// A share is the bytes that one label has at one place.
type share struct {
	at *place
	*label
	Bytes
}

// NewMap finds the owners of p's bytes. For one report, [Measure] is quicker.
func NewMap(p *program.Program) (*Map, error) {
	m := &Map{path: p.Image.Path, covers: coverOf(p)}
	err := divide(p, Options{By: Keys(), Advice: true}, &m.savings, func(at *place, l *label, b Bytes) {
		m.shares = append(m.shares, share{at, l, b})
	})
	if err != nil {
		return nil, err
	}
	m.problems = p.Problems()
	return m, nil
}

// Report returns what [Measure] would.
func (m *Map) Report(opts Options) (*Report, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	t := newTally(opts)
	t.adviser.savings, t.problems = m.savings, slices.Clone(m.problems)
	for _, s := range m.shares {
		t.add(s.at, s.label, s.Bytes)
	}
	return t.report(m.path, m.covers)
}
