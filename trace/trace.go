// Package trace counts what a running Swift program allocates, retains and
// releases, exactly, by type and by call site.
//
// Stubs in front of the runtime's functions count in shared memory. When one meets
// a new type or library it waits for the [Tracer] to look at it, so the report
// needs nothing from a process that has since ended.
package trace

//go:generate go run github.com/bonnet/bonnet/internal/stubgen

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"unsafe"

	"github.com/bonnet/bonnet/internal/unwind"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
)

// ErrNoRuntime says that there was no Swift runtime to patch.
var ErrNoRuntime = errors.New("the process has loaded no Swift runtime; if it is a script or launcher, trace the program that it runs")

// Options say what to count.
type Options struct {
	// Stacks keeps the whole stack of each allocation.
	Stacks bool
	// Only counts nothing but what happens under a function whose name it matches.
	Only *regexp.Regexp
	// DebugFile holds the executable's symbols, if it is not in one of the usual places.
	DebugFile string
	// Capacity limits the distinct combinations of thread, site and type. The
	// default, and the most, is 1,048,576.
	Capacity int
}

// A Tracer counts in one process and its forks.
type Tracer struct {
	opts     Options
	session  *patch.Session
	shared   *shared
	settings settings
	files    *files
	answers  *answerer
	patched  bool
}

// Start patches the target of a session. The caller lets it run with
// [patch.Session.Wait], and closes the Tracer before the session.
func Start(s *patch.Session, opts Options) (_ *Tracer, err error) {
	t := &Tracer{opts: opts, session: s, files: &files{debugFile: opts.DebugFile, opened: s.Modules(), classifier: classifier{only: opts.Only}}}
	defer func() {
		if err != nil {
			t.Close()
		}
	}()
	first, err := t.files.look(s.PID)
	if err != nil {
		return nil, err
	}
	if !s.Launched() && !slices.ContainsFunc(first.modules, (*module).mayHoldRuntime) {
		return nil, ErrNoRuntime
	}
	if err := s.Change(func() error { return t.share(first) }); err != nil {
		return nil, err
	}
	t.answers = startAnswering(t.shared, t.settings.Shared, t.files, first)
	if err := t.patchRuntimes(first, s.Modules()); err != nil || t.patched {
		return t, err
	}
	return t, s.OnLoad(func(loaded []*process.Module) error {
		now, err := t.files.look(s.PID)
		if err != nil {
			return err
		}
		defer now.release()
		return t.patchRuntimes(now, loaded)
	})
}

func (m *module) mayHoldRuntime() bool { return m.Image.Section("swift5_type_metadata") != nil }

func (t *Tracer) patchRuntimes(v *view, loaded []*process.Module) error {
	for _, m := range v.modules {
		i := slices.IndexFunc(loaded, func(l *process.Module) bool { return l.Start == m.Start })
		if i < 0 || !m.mayHoldRuntime() {
			continue
		}
		if err := memory.Guard(func() error { return t.patchRuntime(m, loaded[i]) }); err != nil {
			return err
		}
	}
	return nil
}

// share adds the memory that the stubs need.
func (t *Tracer) share(v *view) (err error) {
	counts, err := t.session.Share(int(unsafe.Sizeof(shared{})))
	if err != nil {
		return err
	}
	frames, err := t.session.Share(unwind.Size)
	if err != nil {
		return err
	}
	t.shared = (*shared)(unsafe.Pointer(&counts.Bytes[0]))
	t.shared.cookie = rand.Uint64()
	t.files.table = unwind.New(frames.Bytes, v.control.Process().Mappings)
	s := &t.settings
	s.Shared, s.Table, s.Capacity = counts.Address, frames.Address, min(uint64(cmp.Or(t.opts.Capacity, maxEntries)), maxEntries)
	s.Owner = t.session.Owner()
	if t.opts.Stacks {
		s.Stacks = 1
	}
	if t.opts.Only != nil {
		s.Only = 1
	}
	if s.Index, err = t.session.Private(indexSize, true); err != nil {
		return err
	}
	s.Asked, err = t.session.Private(askedSize, false)
	return err
}

// Close releases the target's files. The session removes the patches.
func (t *Tracer) Close() {
	if t.answers != nil {
		t.answers.stop()
	}
	t.files.close()
}

// Report returns the counts. Call it once, when the target has ended or been restored.
func (t *Tracer) Report() (r *Report, err error) {
	t.answers.stop()
	if !t.patched {
		return nil, ErrNoRuntime
	}
	r = &Report{Overflow: t.shared.lost.counts}
	if err := memory.Guard(func() error { r.samples = t.collect(); return nil }); err != nil {
		return nil, err
	}
	r.rank(t.opts.Stacks)
	if t.opts.Only != nil {
		r.Matched = new(t.files.classifier.matched)
	}
	r.Problems = append([]string{}, t.files.problems...)
	for _, problem := range t.session.Problems() {
		r.Problems = append(r.Problems, problem.Error())
	}
	if o := r.Overflow; o != (Counts{}) {
		r.Problems = append(r.Problems, fmt.Sprintf("the table was full, so %d allocations, %d retains and %d releases are in the totals "+
			"but under no type or site; narrow the run with --only or --for, or leave out --stacks", o.Allocations, o.Retains, o.Releases))
	}
	if t.shared.gaveUp.Load() != 0 {
		r.Problems = append(r.Problems, "the program ran on while bonnet was stopped, so some stacks may be cut short and some types unnamed")
	}
	if n := t.shared.undecided.Load(); n > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("--only left out %d calls whose stacks could not be walked to the end", n))
	}
	return r, nil
}
