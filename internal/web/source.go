package web

import (
	"cmp"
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

// levels are swiftc's flags for how to optimise, each with the name that a request gives it.
var levels = [...]struct{ name, flag string }{{"none", "-Onone"}, {"speed", "-O"}, {"size", "-Osize"}, {"unchecked", "-Ounchecked"}}

var errSaved = errors.New("the file was saved again")

// A follower keeps the builds of a source file as it was last saved. A build is all in
// memory, so an old one needs no closing: it goes when the last request has done with it.
type follower struct {
	source compiler.Source

	mutex   sync.Mutex
	latest  *revision
	stopped bool
}

// A revision is the file between two saves.
type revision struct {
	stamp  string
	builds memo // By level.

	// Requests share a compiler, so it runs until the next save, and not until one of them is given up.
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// An outcome is what the compiler made of a revision: a build, or else diagnostics.
type outcome struct {
	build       *build
	diagnostics error
}

func (f *follower) current() *revision {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var stamp string
	if file, err := os.Stat(f.source.Path); err == nil {
		stamp = fmt.Sprint(file.ModTime().UnixNano(), "-", file.Size())
	}
	if f.latest != nil {
		// Some editors remove a file for a moment as they save it. It then keeps its revision.
		if stamp == "" || stamp == f.latest.stamp {
			return f.latest
		}
		f.latest.cancel(errSaved)
	}
	f.latest = &revision{stamp: stamp}
	f.latest.ctx, f.latest.cancel = context.WithCancelCause(context.Background())
	if f.stopped {
		f.latest.cancel(nil)
	}
	return f.latest
}

// stop ends the compilers that run, and lets no more start.
func (f *follower) stop() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.stopped = true; f.latest != nil {
		f.latest.cancel(nil)
	}
}

// usualLevel names the level that the user's own flags give.
func (f *follower) usualLevel() string {
	for _, flag := range slices.Backward(f.source.Flags) {
		for _, level := range levels {
			if level.flag == flag {
				return level.name
			}
		}
	}
	return "speed"
}

// build compiles the file at the named level, or at the usual one for "".
func (f *follower) build(name string) (*build, error) {
	name = cmp.Or(name, f.usualLevel())
	for _, level := range levels {
		if level.name == name {
			return f.buildWith(level.flag)
		}
	}
	return nil, badRequest("optimize must be none, speed, size or unchecked, not %q", name)
}

func (f *follower) buildWith(flag string) (*build, error) {
	source := f.source
	source.Flags = slices.Concat(source.Flags, []string{flag})
	for {
		r := f.current()
		made, err := remember(&r.builds, flag, func() (outcome, error) { return compile(r.ctx, source) })
		if !errors.Is(err, errSaved) {
			return made.build, cmp.Or(err, made.diagnostics)
		}
	}
}

// compile fails only for reasons that may pass, such as a file that is missing for a moment.
func compile(ctx context.Context, source compiler.Source) (outcome, error) {
	p, err := program.Compile(ctx, source, image.Options{})
	if failed, ok := errors.AsType[*compiler.Error](err); ok {
		return outcome{diagnostics: errors.New(failed.Diagnostics)}, nil
	}
	return outcome{build: newBuild(p)}, err
}
