package cost

import (
	"errors"
	"fmt"
	"sync"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

// A Ranker ranks one program in many ways, and reads each function's code only once,
// unless sites or lines are asked for. It is safe for concurrent use.
type Ranker struct {
	program   *program.Program
	table     *program.Table
	finder    *sites.Finder
	functions []image.Function
	zero      Counts // With what is true of all the program's counts.
	haskell   *stg.Code
	origins   func() []origin // By procedure.

	ranking sync.Mutex
	marks   [][]mark // By function; nil until it is read.
}

// A mark is as much of a site as a tally needs.
type mark struct {
	bytes           uint64
	kind, loopDepth int32
}

// NewRanker returns a Ranker for p, which must outlive it.
func NewRanker(p *program.Program) (*Ranker, error) {
	r := &Ranker{program: p}
	if err := r.prepare(); err != nil {
		return nil, fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	return r, nil
}

func (r *Ranker) prepare() (err error) {
	p := r.program
	if p.Image.Kind == image.DebugFile {
		return errors.New("a debug file holds no code; give the program, and this as its debug file")
	}
	if r.table, err = p.Table(); err != nil {
		return err
	}
	if r.functions, err = p.Functions(); err != nil {
		return err
	}
	if r.finder, err = sites.NewFinder(p); err != nil {
		return err
	}
	r.marks = make([][]mark, len(r.functions))
	r.zero = Counts{blind: r.finder.Blind() != "", haskell: p.Haskell() != nil}
	r.origins = sync.OnceValue(r.findOrigins)
	r.haskell, err = p.STG()
	return err
}

// Rank finds the costs that opts ask for.
func (r *Ranker) Rank(opts Options) (*Report, error) {
	r.ranking.Lock()
	defer r.ranking.Unlock()
	report, err := r.rank(opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.program.Image.Path, err)
	}
	return report, nil
}

// read finds the sites of the ith function, which it leaves in mem, and keeps their marks.
func (r *Ranker) read(mem *scratch, i int) {
	mem.sites = r.finder.AppendSites(mem.sites[:0], r.functions[i])
	r.marks[i] = make([]mark, len(mem.sites))
	for j := range mem.sites {
		site := &mem.sites[j]
		r.marks[i][j] = mark{site.Bytes, int32(indexOf(site.Kind)), int32(site.LoopDepth)}
	}
}
