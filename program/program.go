// Package program holds what every analysis of one binary shares: its image, its
// Swift, Objective-C and Haskell metadata, its symbols with those that the metadata gives
// back, and the libraries that it loads. Each is read once, when first asked for.
package program

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/objc"
	"github.com/bonnet/bonnet/sourcemap"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Program is one opened executable or library. It is safe for concurrent use.
// What it returns borrows from the image, and is valid until Close.
type Program struct {
	Image *image.Image
	// Member says where the image was found. It is nil if [New] was given it.
	Member *container.Member

	// SourceModule is the module of a program that [Compile] made, and otherwise "".
	SourceModule string

	// IgnoredDebugFiles says, of each debug file that was found and not used, why not.
	IgnoredDebugFiles []string

	container       *container.Container // Only if the program is to close it.
	debugContainers []*container.Container
	source          *sourcemap.Map
	linkage         *code.Linkage

	swift     func() *metadata.Catalog
	swiftRead atomic.Bool
	objc      func() *objc.Catalog
	objcRead  atomic.Bool
	haskell   func() *ghc.Catalog
	stg       func() (*stg.Code, error)
	recovered func() ([]Symbol, error)
	table     func() (*Table, error)
	functions func() ([]image.Function, error)
}

// New returns the program that img holds, and takes over closing it.
func New(img *image.Image) *Program {
	p := &Program{Image: img, source: sourcemap.New(img), linkage: code.NewLinkage(img)}
	p.swift = sync.OnceValue(func() *metadata.Catalog {
		defer p.swiftRead.Store(true)
		return metadata.Read(img, p.linkage)
	})
	p.objc = sync.OnceValue(func() *objc.Catalog {
		defer p.objcRead.Store(true)
		return objc.Read(img)
	})
	p.haskell = sync.OnceValue(func() *ghc.Catalog { return ghc.Read(img) })
	p.stg = sync.OnceValues(p.findSTG)
	p.recovered = sync.OnceValues(p.recoverSymbols)
	p.table = sync.OnceValues(p.buildTable)
	p.functions = sync.OnceValues(p.findFunctions)
	return p
}

// Close releases the file.
func (p *Program) Close() error {
	err := p.Image.Close()
	for _, c := range p.debugContainers {
		err = errors.Join(err, c.Close())
	}
	if p.container != nil {
		err = errors.Join(err, p.container.Close())
	}
	return err
}

// Source returns the files, lines and inlined calls of the program's code.
func (p *Program) Source() *sourcemap.Map { return p.source }

// Swift returns the program's Swift records, of which there may be none.
func (p *Program) Swift() *metadata.Catalog { return p.swift() }

// ObjC returns the program's Objective-C records, of which there may be none.
func (p *Program) ObjC() *objc.Catalog { return p.objc() }

// Haskell returns what GHC left in the program, or nil if GHC did not build it.
func (p *Program) Haskell() *ghc.Catalog { return p.haskell() }

// IsHaskell reports whether the program's types are Haskell's: GHC built it, and it declares none in Swift.
func (p *Program) IsHaskell() bool { return p.Haskell() != nil && len(p.Swift().Types) == 0 }

// Problems describes the damage in the parts that have been read so far. It is
// never nil.
func (p *Program) Problems() []string {
	problems := []string{}
	for _, problem := range p.Image.Problems() {
		problems = append(problems, problem.Error())
	}
	// Records mean nothing without the data around them.
	if p.swiftRead.Load() && p.Image.Kind != image.DebugFile {
		for _, problem := range p.Swift().Reader.Problems() {
			problems = append(problems, problem.String())
		}
	}
	if p.objcRead.Load() && p.Image.Kind != image.DebugFile {
		problems = append(problems, p.ObjC().Problems...)
	}
	return problems
}
