package dump

import (
	"iter"
	"strings"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// addMembers adds the functions and properties that symbols tell of.
func (b *builder) addMembers(symbols []image.Symbol) error {
	b.readDescriptorSymbols(symbols)

	// Demangling is nearly all of the work, so it is shared out. Its results are
	// then merged in the file's order.
	const batchSize = 2048
	batches := make([][]sighting, (len(symbols)+batchSize-1)/batchSize)
	var requirements []sighting
	err := parallel.Share(1+len(batches), func(mine iter.Seq[int]) error {
		reader := symbolReader{builder: b}
		for job := range mine {
			if job == 0 { // It may be the longest, so it starts first.
				requirements = reader.readRequirements()
			} else {
				batches[job-1] = reader.read(symbols[(job-1)*batchSize : min(job*batchSize, len(symbols))])
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var parser demangle.Demangler
	for _, batch := range append(batches, requirements) {
		for i := range batch {
			b.homeOf(&batch[i], &parser).see(&batch[i])
		}
	}
	return nil
}

// readDescriptorSymbols learns from the symbols of descriptors how other symbols
// spell private types, and which declaration each opaque type belongs to.
func (b *builder) readDescriptorSymbols(symbols []image.Symbol) {
	byAddress := make(map[memory.Address]*declaration, len(b.byContext))
	for c, d := range b.byContext {
		byAddress[c.Address] = d
	}
	var parser demangle.Demangler
	for i := range symbols {
		s := &symbols[i]
		if s.Code || len(s.Name) < 2 {
			continue
		}
		// These end the names of the descriptors of types, protocols and opaque types.
		ending := s.Name[len(s.Name)-2:]
		if ending != "Mn" && ending != "Mp" && ending != "MQ" {
			continue
		}
		parser.Reset()
		global, err := parser.Parse(s.Name)
		if err != nil {
			continue
		}
		subject := global.Child(0).Child(0)
		if d := byAddress[s.Address]; d != nil {
			b.byPath[b.spend(metadata.Path(subject))] = d
		} else if global.Child(0).Kind == demangle.OpaqueTypeDescriptor {
			if c, err := b.catalog.Context(s.Address); err == nil && c.Kind == metadata.KindOpaqueType {
				b.opaque[b.spend(splitEntity(subject.Child(0)).declared.String())] = c
			}
		}
	}
}

// findImportedModules returns the modules that the image imports symbols of.
func (b *builder) findImportedModules() map[string]bool {
	modules := map[string]bool{"Swift": true, metadata.ForeignModule: true}
	imports, _ := b.image.Imports() // its only error is one that reading the symbols has met too
	var parser demangle.Demangler
	for _, imported := range imports {
		parser.Reset()
		if global, err := parser.Parse(imported.Name); err == nil {
			modules[strings.Clone(metadata.ModuleOf(global.Child(len(global.Children)-1)))] = true
		}
	}
	return modules
}

// homeOf returns the declaration that a sighted member belongs in.
func (b *builder) homeOf(s *sighting, parser *demangle.Demangler) *declaration {
	if s.home != nil {
		return s.home
	}
	// Declarations are made here, in order, and keep parts of the tree. They are
	// few enough to parse the symbol again.
	return b.placeIn(parseEntity(parser, s.symbol.Name).Child(0))
}
