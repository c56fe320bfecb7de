package dump

import (
	"cmp"
	"fmt"
	"regexp"

	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// MaxText is the most text that a report holds. Records can share long names,
// so a small hostile file could otherwise ask for any amount.
const MaxText = 512 << 20

var errTooMuchText = fmt.Errorf("the declarations would take more than %d MiB of text", MaxText>>20)

// Options selects the declarations to report. The zero value selects all.
type Options struct {
	// Type keeps the types, protocols and extensions whose qualified name it
	// matches, with all that is nested in them.
	Type *regexp.Regexp

	// Modules keeps the declarations of the named modules.
	Modules []string

	// Language is the view.
	Language Language

	// Offsets, if set, adds the figures of each Swift type's layout. It says where
	// the libraries are that those may depend on.
	Offsets *program.Search
}

// Declarations reports what p declares. The report borrows from p.
func Declarations(p *program.Program, opts Options) (*Report, error) {
	if opts.Language == ObjectiveC {
		return objcDeclarations(p, opts)
	}
	var report *Report
	err := memory.Guard(func() (err error) {
		if opts.Language == AsWritten && p.IsHaskell() {
			report, err = haskellDeclarations(p, opts)
		}
		return err
	})
	if report != nil || err != nil {
		return report, err
	}
	return swiftDeclarations(p, opts)
}

// swiftDeclarations is Declarations for the views that have Swift in them.
func swiftDeclarations(p *program.Program, opts Options) (*Report, error) {
	// The symbols are loaded while the metadata is read.
	var symbols []image.Symbol
	var loading errgroup.Group
	loading.Go(func() (err error) {
		symbols, err = p.Image.Symbols()
		return err
	})
	var b *builder
	err := memory.Guard(func() error {
		b = newBuilder(p.Image, p.Swift())
		b.addTypes()
		b.addLegacyClasses(p)
		return nil
	})
	if err := cmp.Or(loading.Wait(), err); err != nil {
		return nil, err
	}

	var report *Report
	err = memory.Guard(func() error {
		if err := b.addMembers(symbols); err != nil {
			return err
		}
		b.addConformances()
		objc := b.linkObjC(p.ObjC())
		report = b.finish(opts)
		if opts.Offsets != nil {
			if err := b.addOffsets(report, p, *opts.Offsets); err != nil {
				return err
			}
		}
		report.Problems = p.Problems()
		if b.exhausted() {
			return errTooMuchText
		}
		return objc.finish(report, opts)
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

func newReport(img *image.Image) *Report {
	return &Report{
		File: img.Path, Arch: img.Slice,
		Modules: []*Module{}, Types: []*Declaration{}, Protocols: []*Declaration{}, Extensions: []*Declaration{},
		Unrecorded: []*Declaration{}, Conformances: []*Conformance{}, Constructors: []*Constructor{},
		ObjCClasses: []*ObjCDeclaration{}, ObjCCategories: []*ObjCDeclaration{}, ObjCProtocols: []*ObjCDeclaration{},
	}
}
