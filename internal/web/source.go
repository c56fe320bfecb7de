package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

// A follower keeps the builds of a source file as it was last saved.
type follower struct {
	source compiler.Source

	mutex    sync.Mutex
	revision string
	builds   *memo // By optimisation. It is replaced when the file is saved.
}

// current returns a text that changes whenever the file does, and that revision's builds.
func (f *follower) current() (revision string, builds *memo) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	// Some editors remove a file for a moment as they save it. It then keeps its revision.
	if file, err := os.Stat(f.source.Path); err == nil {
		revision = fmt.Sprint(file.ModTime().UnixNano(), "-", file.Size())
	}
	if f.builds == nil || revision != "" && revision != f.revision {
		f.revision, f.builds = revision, new(memo)
	}
	return f.revision, f.builds
}

// build compiles the file with the user's own flags, or with -Onone after them.
func (f *follower) build(ctx context.Context, optimize string) (*build, error) {
	source := f.source
	switch optimize {
	case "":
	case "none":
		source.Flags = slices.Concat(source.Flags, []string{"-Onone"})
	default:
		return nil, badRequest(`optimize must be "none" or left out`)
	}
	_, builds := f.current()
	return remember(builds, optimize, func() (*build, error) {
		p, err := program.Compile(ctx, source, image.Options{})
		if failed, ok := errors.AsType[*compiler.Error](err); ok {
			return nil, errors.New(failed.Diagnostics)
		}
		return &build{Program: p}, err
	})
}
