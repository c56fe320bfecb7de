package lookup

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/program"
)

// A symbolList numbers a program's own symbols, and then its recovered ones.
type symbolList struct {
	*program.Program
	own       []image.Symbol
	recovered []program.Symbol
}

func symbolsOf(p *program.Program) (symbolList, error) {
	own, ownErr := p.Image.Symbols()
	recovered, recoveredErr := p.Recovered()
	if err := cmp.Or(ownErr, recoveredErr); err != nil {
		return symbolList{}, fmt.Errorf("%s: %w", p.Image.Path, err)
	}
	return symbolList{p, own, recovered}, nil
}

func (l *symbolList) len() int { return len(l.own) + len(l.recovered) }

func (l *symbolList) at(i int) program.Symbol {
	if i < len(l.own) {
		return l.Own(l.own[i])
	}
	return l.recovered[i-len(l.own)]
}

// batchSize is how many symbols a worker takes at a time.
const batchSize = 1024

func batchCount(total int) int { return (total + batchSize - 1) / batchSize }

// inBatches shares the numbers below total among the processors, each with a candidate of its own.
func inBatches(total int, work func(c *candidate, batch, start, end int)) error {
	return parallel.Share(batchCount(total), func(mine iter.Seq[int]) error {
		c := new(candidate)
		for batch := range mine {
			work(c, batch, batch*batchSize, min((batch+1)*batchSize, total))
		}
		return nil
	})
}
