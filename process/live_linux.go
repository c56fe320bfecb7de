package process

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/bonnet/bonnet/memory"
)

// A live is a Process that is being read from a running target.
type live struct {
	*Process
	proc    procfs
	pagemap pagemap
	pool    pool
	tried   map[memory.Address]bool // Where the files begin that were taken for modules.

	afterResume func() // Ends the reports of progress, which may block.
}

// readLive does all that it can before the stop, and only the rest during it.
func readLive(pid int, opts Options, whole bool) (_ *Process, err error) {
	proc, err := findProcess(pid)
	if err != nil {
		return nil, err
	}
	l := &live{Process: &Process{PID: pid}, proc: proc, tried: map[memory.Address]bool{}}
	l.closers, l.forget = append(l.closers, l.pool.release), l.pool.release
	defer func() {
		if err != nil {
			err = errors.Join(proc.explain(err), l.Close())
		}
	}()
	if err := l.prepare(whole); err != nil {
		return nil, err
	}
	before := l.Mappings
	if err := l.stopWhenReady(opts.Ready); err != nil {
		return nil, err
	}
	if whole {
		if err := l.copyAndResume(opts.Progress); err != nil {
			return nil, err
		}
	}
	for _, old := range before {
		if m := l.MappingAt(old.Start); m != nil {
			m.Resident += old.Resident
			l.Resident += old.Resident
		}
	}
	for i := range l.Threads {
		l.Threads[i].Name = proc.threadName(l.Threads[i].ID)
	}
	return l.Process, nil
}

func (l *live) prepare(whole bool) (err error) {
	if l.Arch, err = l.proc.arch(); err != nil {
		return err
	}
	if l.auxv, err = os.ReadFile(l.proc.path("auxv")); err != nil {
		return err
	}
	if l.pagemap.File, err = os.Open(l.proc.path("pagemap")); err != nil {
		return err
	}
	l.closers = append(l.closers, l.pagemap.Close)
	// The kernel counts resident pages one by one, so only a snapshot asks.
	table := "maps"
	if whole {
		table = "smaps"
	}
	if l.Mappings, err = l.proc.mappings(table); err != nil {
		return err
	}
	if err := l.openModules(); err != nil || !whole {
		return err
	}
	plan, err := l.plan()
	if err != nil {
		return err
	}
	size := totalSize(plan)
	return l.pool.reserve(size + size/32) // The target may grow before it stops.
}

// openModules opens the modules that have not been tried yet.
func (l *live) openModules() error {
	loads := l.loads(func(addr memory.Address) []byte {
		page := make([]byte, smallestPage)
		if !l.tried[addr] {
			_, _ = l.proc.read(addr, page) // What cannot be read is no module.
		}
		return page
	})
	for _, load := range loads {
		if l.ModuleAt(load.Start) != nil {
			continue
		}
		l.tried[load.Start] = true
		// The last two reach a file that has been deleted or replaced.
		paths := []string{l.proc.inRoot(load.Path), load.Path}
		if load.executable {
			paths = append(paths, l.proc.path("exe"))
		}
		paths = append(paths, l.proc.path(fmt.Sprintf("map_files/%x-%x", uint64(load.Start), uint64(load.End))))
		if err := l.openLoad(load, paths); err != nil && load.executable {
			return err
		} else if err != nil {
			l.problemf("the types and symbols of %s are missing, as %w; root can read a library that was deleted or replaced",
				load.Path, err)
		}
	}
	if len(l.Modules) == 0 || l.ModuleAt(l.aux(auxEntry)) != l.Modules[0] {
		return errors.New("its program is not among its mappings; if it has just started, try again")
	}
	return nil
}

// How long Options.Ready may refuse, and how long the target runs between tries.
const (
	readyTimeout = 10 * time.Second
	readyDelay   = 3 * time.Millisecond
)

func (l *live) stopWhenReady(ready func(*Process) error) error {
	deadline := time.Now().Add(readyTimeout)
	for tries := 1; ; tries++ {
		if err := l.stop(); err != nil || ready == nil {
			return err
		}
		err := ready(l.Process)
		if err == nil {
			return nil
		}
		l.Resume()
		if time.Now().After(deadline) {
			return fmt.Errorf("it was stopped %d times, and never at a moment when it could be read: %w", tries, err)
		}
		time.Sleep(readyDelay + l.Pause)
	}
}

// stop stops the target, and makes it readable page by page.
func (l *live) stop() error {
	t, err := stopThreads(l.proc, l.Arch)
	if err != nil {
		return err
	}
	g := &pager{live: l, tracer: t, pages: map[memory.Address][]byte{}}
	l.held, l.Threads, l.runs = g, t.threads, sync.OnceValue(g.runs)
	if l.Mappings, err = l.proc.mappings("maps"); err != nil {
		return err
	}
	if err := l.openModules(); err != nil {
		return err
	}
	// Code comes from the files. Other read-only pages may have been relocated.
	l.spans = slices.DeleteFunc(l.backing(), func(s span) bool {
		m := l.MappingAt(s.start)
		return s.module == nil || m.Write || s.module.inWritableSegment(m)
	})
	return nil
}

// inWritableSegment reports whether a mapping of the module may differ from its file.
func (module *Module) inWritableSegment(m *Mapping) bool {
	for _, s := range module.Image.Segments {
		if start := module.Bias + s.Address; s.Writable && start < m.End && m.Start < start+memory.Address(s.Size) {
			return true
		}
	}
	return false
}

func (l *live) copyAndResume(progress func(done, total uint64)) error {
	copied, err := l.copyAll(progress)
	l.Resume()
	if l.afterResume != nil {
		l.afterResume()
	}
	l.held = nil
	l.spans = overlay(copied, l.backing())
	l.runs = sync.OnceValue(func() []span { return l.writable(copied) })
	return err
}
