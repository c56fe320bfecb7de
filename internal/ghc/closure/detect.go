package closure

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bonnet/bonnet/ghc"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// New finds GHC's runtime in a process, by its files alone. It returns [ErrNotHaskell] if there is none, and another
// error for one whose closures cannot be read.
func New(p *process.Process) (*Runtime, error) {
	module := runtimeModule(p)
	if module == nil {
		return nil, ErrNotHaskell
	}
	catalog := ghc.Read(module.Image)
	switch {
	case catalog == nil:
		return nil, ErrNotHaskell
	case catalog.Runtime == nil:
		return nil, errors.New("it was built by GHC, but the flavour of its runtime is unknown")
	case catalog.Runtime.Profiled:
		return nil, errors.New("it was built for profiling, which changes every closure; use +RTS -h, or a build without -prof")
	case p.Arch != image.AMD64:
		return nil, fmt.Errorf("the heap of a GHC program can be read on x86-64, and this one is for %v", p.Arch)
	}
	release, err := releaseOf(catalog.Version)
	if err != nil {
		return nil, err
	}
	return &Runtime{
		Process: p, Module: module, Version: catalog.Version, Threaded: catalog.Runtime.Threaded,
		release: release, infos: map[memory.Address]*Info{},
	}, nil
}

// runtimeModule returns the module that would hold the runtime: its own library, or else the executable.
func runtimeModule(p *process.Process) *process.Module {
	for _, m := range p.Modules {
		if strings.HasPrefix(path.Base(m.Path), "libHSrts") {
			return m
		}
	}
	if len(p.Modules) == 0 {
		return nil
	}
	return p.Modules[0]
}
