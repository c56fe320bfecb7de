package size

import (
	"bytes"
	"runtime"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
)

// A symbol is the one that owns an address. Its aliases own nothing.
type symbol struct {
	*program.Symbol
	label
	fixedSize uint8 // What the ABI makes it; 0 if that varies.
	haskell   bool
}

// labelSymbols returns the image's own symbols, by address.
func labelSymbols(p *program.Program, opts Options) ([]symbol, error) {
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	own, _ := p.Image.Symbols() // The table was made from them.
	symbols := make([]symbol, 0, len(own))
	for i := range table.Symbols {
		s := &table.Symbols[i]
		if !s.Recovered() && (len(symbols) == 0 || symbols[len(symbols)-1].Address != s.Address) {
			symbols = append(symbols, symbol{Symbol: s})
		}
	}
	// Workers take turns by batches, as the names of code are longer than those of data.
	const batch = 1024
	jobs := make([]func() error, min(runtime.GOMAXPROCS(0), len(symbols)/batch+1))
	for worker := range jobs {
		jobs[worker] = func() error {
			labeller := newLabeller(opts)
			for start := worker * batch; start < len(symbols); start += len(jobs) * batch {
				for i := start; i < min(start+batch, len(symbols)); i++ {
					labeller.labelSymbol(&symbols[i])
				}
			}
			return nil
		}
	}
	return symbols, concurrently(jobs...)
}

// symbolPieces says how far each symbol reaches. Those whose end is known are named.
// The others are guessed to last until the next thing that is known, unless the image
// is stripped, where much may lie between.
func symbolPieces(p *program.Program, symbols []symbol, recorded []piece) (named, guessed []piece, err error) {
	img := p.Image
	functions, err := img.Functions()
	if err != nil {
		return nil, nil, err
	}
	recovered, _ := p.Recovered() // The table was made from them.
	complete := !img.Stripped() && len(recovered) == 0
	named = make([]piece, 0, len(symbols))
	for i := range symbols {
		s := &symbols[i]
		section := img.SectionAt(s.Address)
		if section == nil {
			continue
		}
		for len(recorded) > 0 && recorded[0].end <= s.Address {
			recorded = recorded[1:]
		}
		for len(functions) > 0 && functions[0].End() <= s.Address {
			functions = functions[1:]
		}
		inRecord := len(recorded) > 0 && recorded[0].start <= s.Address
		if inRecord && !s.Code {
			s.learnFrom(recorded[0].label)
		}
		limit := section.Address + memory.Address(section.Size)
		if i+1 < len(symbols) && s.Size == 0 {
			limit = min(limit, symbols[i+1].Address)
		}
		var end memory.Address
		switch {
		case s.Size > 0:
			end = s.Address + memory.Address(s.Size)
		case img.Format == image.ELF && !s.Code: // It only marks a place.
		case s.Code && len(functions) > 0 && functions[0].Address <= s.Address:
			end = functions[0].End()
		case s.fixedSize > 0:
			end = s.Address + memory.Address(s.fixedSize)
		case inRecord:
			end = recorded[0].end
		case section.Name == "__cstring":
			text, _ := img.View(s.Address)
			end = s.Address.Add(int64(bytes.IndexByte(text[:min(uint64(len(text)), uint64(limit-s.Address))], 0) + 1))
		case complete && !s.haskell:
			if len(recorded) > 0 {
				limit = min(limit, recorded[0].start)
			}
			s.inferred = true
			guessed = appendApart(guessed, piece{s.Address, limit, &s.label})
		}
		start := s.Address
		if s.haskell {
			guessed = appendApart(guessed, haskellRun(symbols[i:], section))
			start -= infoTableSize(img, s)
		}
		named = appendApart(named, piece{start, min(end, limit), &s.label})
	}
	return named, guessed, nil
}

// haskellRun returns what belongs to the module of the first symbol. GHC names little of what
// it emits, but emits a module in one piece: so it is all until the next symbol, if that is the
// same module's. Otherwise a closure is at least a word.
func haskellRun(symbols []symbol, section *image.Section) piece {
	s := &symbols[0]
	run := piece{s.Address, s.Address + memory.WordSize, &label{owner: s.owner, inferred: true}}
	if len(symbols) > 1 && section.Contains(symbols[1].Address) && *symbols[1].owner == *s.owner {
		run.end = symbols[1].Address
	}
	return run
}

// infoTableSize returns the size of the table that GHC puts before a symbol's code, or 0.
func infoTableSize(img *image.Image, s *symbol) memory.Address {
	if s.Code {
		if table, ok := stg.TableAt(img, s.Address); ok {
			return memory.Address(table.Size(img))
		}
	}
	return 0
}

// learnFrom takes from the record around a symbol what the name leaves open.
func (l *label) learnFrom(record *label) {
	if l.vague && record.owner != nil {
		l.owner, l.conformance = record.owner, record.conformance
	}
	if l.kind == claim.BySection {
		l.kind = record.kind
	}
}
