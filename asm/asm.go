// Package asm disassembles a program's functions, and says what each instruction
// means: whom it calls, what data it uses, what source it came from, and what it
// costs. A [Listing] yields one function at a time, so any program fits in memory.
package asm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Query says which functions are wanted. The zero value wants them all.
type Query struct {
	Match lookup.Matcher
	Roles lookup.RoleFilter
	// Addresses, if there are any, choose the functions that hold them instead.
	Addresses []memory.Address
	NoSource  bool // Leave DWARF and source files unread.
	// Context adds stretches of source, and says which of the types named are the program's own.
	Context bool
	// Brief shortens the Swift names within a function, as swift-demangle -simplified does.
	Brief bool
}

// A Listing is the functions that a query chose, yet to be disassembled.
type Listing struct {
	program *program.Program
	query   Query
	table   *program.Table
	finder  *sites.Finder
	haskell *stg.Code        // nil unless GHC built the program.
	types   *metadata.Reader // Apart from the program's, as a name that is only guessed at is no damage.
	sources sourceFiles

	declared func() map[string]bool

	chosen []choice
	notes  []string
	missed int
}

// A choice is a function, and the name that it was chosen by, if any.
type choice struct {
	image.Function
	display string
}

// Select finds the functions that a query asks for.
func Select(p *program.Program, q Query) (*Listing, error) {
	if p.Image.Kind == image.DebugFile {
		return nil, fmt.Errorf("%s: a debug file holds no code; give the program, and this as its debug file", p.Image.Path)
	}
	l := &Listing{program: p, query: q, types: metadata.NewReader(p.Image), notes: []string{}}
	l.declared = sync.OnceValue(l.findDeclared)
	var matches *lookup.Report
	var group errgroup.Group
	group.Go(func() error {
		return memory.Guard(func() (err error) {
			if l.table, err = p.Table(); err == nil {
				l.finder, err = sites.NewFinder(p)
			}
			if err == nil {
				l.haskell, err = p.STG()
			}
			return err
		})
	})
	if q.Match != nil && len(q.Addresses) == 0 {
		group.Go(func() error {
			return memory.Guard(func() (err error) {
				matches, err = lookup.Find(p, lookup.Query{Match: q.Match, Roles: q.Roles})
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return l, memory.Guard(func() error { return l.choose(matches) })
}

func (l *Listing) choose(matches *lookup.Report) error {
	switch {
	case len(l.query.Addresses) > 0:
		l.chooseAddresses()
	case matches != nil:
		l.chooseMatches(matches)
	default:
		if err := l.chooseAll(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(l.chosen, func(a, b choice) int { return cmp.Compare(a.Address, b.Address) })
	l.chosen = slices.CompactFunc(l.chosen, func(a, b choice) bool { return a.Address == b.Address })
	// A function may have several entry points, but if all overlapped, the listing would grow as the square of the code.
	const maxOverlapping = 16
	for i := range len(l.chosen) - maxOverlapping {
		c := &l.chosen[i]
		c.Size = min(c.Size, uint64(l.chosen[i+maxOverlapping].Address-c.Address))
	}
	if len(l.chosen) > 0 && l.finder.Blind() != "" {
		l.notef("%s", l.finder.Blind())
	}
	return nil
}

func (l *Listing) notef(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *Listing) chooseAll() error {
	functions, err := l.program.Functions()
	for _, f := range functions {
		if l.isWanted(f.Address) {
			l.chosen = append(l.chosen, choice{Function: f})
		}
	}
	if len(l.chosen) == 0 {
		l.notef("%s holds no functions", l.program.Image.Path)
	}
	return err
}

// isWanted leaves out what a source file's author did not write.
func (l *Listing) isWanted(addr memory.Address) bool {
	if l.program.SourceModule == "" {
		return true
	}
	return slices.ContainsFunc(l.table.StartingAt(addr), func(s program.Symbol) bool {
		_, tree := new(program.Speller).Append(nil, s)
		return l.program.IsUserCode(s.Name, tree)
	})
}

func (l *Listing) chooseMatches(matches *lookup.Report) {
	for _, s := range matches.Symbols {
		if f, _, ok := l.table.Bounds(s.Address); ok && l.isWanted(s.Address) {
			l.chosen = append(l.chosen, choice{f, s.Display})
			l.chooseLocals(f)
		}
	}
	switch {
	case len(l.chosen) > 0:
	case matches.Hidden > 0:
		l.notef("no function with a wanted role matches")
	case matches.Stripped:
		l.notef("no function matches; the file is stripped, so most have no name, but an address finds any")
	case len(matches.Symbols) > 0:
		l.notef("no function matches, though other symbols do, such as %s", matches.Symbols[0].Display)
	default:
		l.notef("no function matches; one that is always inlined has no code of its own")
	}
}

func (l *Listing) chooseAddresses() {
	img := l.program.Image
	for _, addr := range l.query.Addresses {
		section := img.SectionAt(addr)
		if f, _, ok := l.table.Bounds(addr); ok && slices.Contains(code.Sections(img), section) {
			l.chosen = append(l.chosen, choice{Function: f})
			continue
		}
		l.missed++
		switch callee := l.program.Linkage().Callee(addr); {
		case section == nil:
			l.notef("%s is outside the image's sections; an address from a running program needs its load address", addr)
		case section.Code && callee.Address != addr:
			l.notef("%s is the linker's stub for %s", addr, l.newWorker().calleeName(callee))
		default:
			l.notef("%s is in %s, where no function holds it", addr, section.Name)
		}
	}
}

// Len returns the number of functions.
func (l *Listing) Len() int { return len(l.chosen) }

// Keep drops all but the functions from start up to end, which lie within [Listing.Len].
func (l *Listing) Keep(start, end int) { l.chosen = l.chosen[start:end] }

// Missed returns the number of the query's addresses that are in no function.
func (l *Listing) Missed() int { return l.missed }

// Summary returns the report without its functions, and with the damage met so far.
func (l *Listing) Summary() *Report {
	r := &Report{Functions: []*Function{}, Notes: l.notes, Problems: l.program.Problems()}
	if l.query.Context && !l.query.NoSource && l.program.SourceModule != "" {
		r.Source = l.excerpt(l.program.Image.Path, 1, math.MaxInt)
	}
	return r
}

// Report disassembles all the functions at once.
func (l *Listing) Report() (*Report, error) {
	r := l.Summary()
	err := l.Each(func(f *Function) error {
		r.Functions = append(r.Functions, f)
		return nil
	})
	r.Problems = l.program.Problems()
	return r, err
}

// Each calls visit with each function by address, until it fails. The other
// processors work a little way ahead.
func (l *Listing) Each(visit func(*Function) error) error {
	batches := l.batches()
	group, ctx := errgroup.WithContext(context.Background())
	results := make([]chan []*Function, min(runtime.GOMAXPROCS(0), len(batches)))
	for i := range results {
		results[i] = make(chan []*Function, 1)
		group.Go(func() error {
			return memory.Guard(func() error {
				w := l.newWorker()
				for next := i; next < len(batches) && ctx.Err() == nil; next += len(results) {
					select {
					case results[i] <- w.functions(batches[next]):
					case <-ctx.Done():
					}
				}
				return nil
			})
		})
	}
	group.Go(func() error {
		return memory.Guard(func() error {
			for i := range batches {
				select {
				case functions := <-results[i%len(results)]:
					for _, f := range functions {
						if err := visit(f); err != nil {
							return err
						}
					}
				case <-ctx.Done():
					return nil
				}
			}
			return nil
		})
	})
	return group.Wait()
}

func (l *Listing) batches() (batches [][]choice) {
	const batchBytes = 16 << 10
	start, size := 0, uint64(0)
	for i, c := range l.chosen {
		if size += c.Size; size >= batchBytes || i == len(l.chosen)-1 {
			batches, start, size = append(batches, l.chosen[start:i+1]), i+1, 0
		}
	}
	return batches
}
