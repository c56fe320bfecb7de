package size

import (
	"bytes"
	"iter"

	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/size/internal/infer"
)

// A symbol is the one that owns an address. Its aliases own nothing.
type symbol struct {
	*program.Symbol
	label
	fixedSize uint8 // What the ABI makes it; 0 if that varies.
	haskell   bool
	swift     bool // It names code that swiftc emitted.
	binding   infer.Binding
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
	const batch = 1024
	err = parallel.ShareInBatches(len(symbols), batch, func(mine iter.Seq[int]) error {
		labeller := newLabeller(opts)
		for i := range mine {
			labeller.labelSymbol(&symbols[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return symbols, memory.Guard(func() error {
		chargeEmitters(p.Image, symbols, newLabeller(opts))
		return nil
	})
}

// A surveyor says how far symbols reach. It is shown them in order.
type surveyor struct {
	image     *image.Image
	complete  bool             // Nothing was stripped, so little lies between symbols.
	functions []image.Function // Those that end beyond the current symbol, as do the records.
	records   []piece

	named   []piece // Their ends are known.
	guessed []piece
	lastRun *label // Runs of one owner share it, and so are joined.
}

// symbolPieces returns the ranges that symbols are known to cover, and those that they may.
func symbolPieces(p *program.Program, symbols []symbol, recorded []piece) (named, guessed []piece, err error) {
	functions, err := p.Image.Functions()
	if err != nil {
		return nil, nil, err
	}
	recovered, _ := p.Recovered() // The table was made from them.
	v := surveyor{
		image: p.Image, complete: !p.Image.Stripped() && len(recovered) == 0,
		functions: functions, records: recorded, named: make([]piece, 0, len(symbols)),
	}
	for i := range symbols {
		s := &symbols[i]
		section := p.Image.SectionAt(s.Address)
		if section == nil {
			continue
		}
		var next *symbol
		if i+1 < len(symbols) && section.Contains(symbols[i+1].Address) {
			next = &symbols[i+1]
		}
		v.survey(s, next, section)
	}
	return v.named, v.guessed, nil
}

// survey is given the next symbol of the section, or nil.
func (v *surveyor) survey(s, next *symbol, section *image.Section) {
	for len(v.records) > 0 && v.records[0].end <= s.Address {
		v.records = v.records[1:]
	}
	for len(v.functions) > 0 && v.functions[0].End() <= s.Address {
		v.functions = v.functions[1:]
	}
	inRecord := len(v.records) > 0 && v.records[0].start <= s.Address
	if inRecord && !s.Code {
		s.learnFrom(v.records[0].label)
	}
	limit := section.Address + memory.Address(section.Size)
	if next != nil && s.Size == 0 {
		limit = next.Address
	}
	var end memory.Address
	switch {
	case s.Size > 0:
		end = s.Address + memory.Address(s.Size)
	case s.Code && len(v.functions) > 0 && v.functions[0].Address <= s.Address:
		end = v.functions[0].End()
	case s.haskell: // It is left to the run of its module.
	case s.Code && v.complete:
		end = limit
	case v.image.Format == image.ELF: // It only marks a place.
	case s.fixedSize > 0:
		end = s.Address + memory.Address(s.fixedSize)
	case inRecord:
		end = v.records[0].end
	case section.Name == "__cstring":
		text, _ := v.image.View(s.Address)
		end = s.Address.Add(int64(bytes.IndexByte(text[:min(uint64(len(text)), uint64(limit-s.Address))], 0) + 1))
	// The helpers among constants are tiny, and the unnamed data of their whole file follows them.
	case v.complete && (s.owner.Module != swiftHelpers || section.Name != "__const"):
		if len(v.records) > 0 {
			limit = min(limit, v.records[0].start)
		}
		s.inferred = true
		v.guessed = appendApart(v.guessed, piece{s.Address, limit, &s.label})
	}
	v.named = appendApart(v.named, piece{s.Address - infoTableSize(v.image, s), min(end, limit), &s.label})
	v.guessRun(s, next)
}

// guessRun gives a module what lies between two of its symbols, as a compiler emits it in one
// piece. GHC names little of its code and data, and swiftc leaves some functions unnamed.
func (v *surveyor) guessRun(s, next *symbol) {
	together := next != nil && next.owner.Module == s.owner.Module && next.owner.Package == s.owner.Package
	run := piece{start: s.Address}
	switch {
	case s.haskell && together:
		run.end = next.Address
	case s.haskell: // A closure is at least this.
		run.end = s.Address + memory.WordSize
	case together && v.complete && s.Code && len(v.functions) > 1 && v.functions[1].Address < next.Address:
		run.start, run.end = v.functions[1].Address, next.Address
	default:
		return
	}
	owner := s.owner
	if next != nil && next.owner.Type != s.owner.Type {
		owner = &claim.Owner{Package: s.owner.Package, Module: s.owner.Module}
	}
	if v.lastRun == nil || v.lastRun.owner != owner {
		v.lastRun = &label{owner: owner, inferred: true}
	}
	run.label = v.lastRun
	if last := len(v.guessed) - 1; last >= 0 && v.guessed[last].label == run.label && v.guessed[last].end == run.start {
		v.guessed[last].end = run.end
	} else {
		v.guessed = appendApart(v.guessed, run)
	}
}

// infoTableSize returns the size of the table that GHC puts before a symbol's code, or 0.
func infoTableSize(img *image.Image, s *symbol) memory.Address {
	if s.haskell && s.Code {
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
