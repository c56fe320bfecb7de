package trace

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/bonnet/bonnet/internal/unwind"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
)

// A module is a file that the target, or a fork of it, has loaded at some time.
type module struct {
	*process.Module
	program *program.Program

	marks []unwind.Mark
	since uint64 // How many entries there were when a stack first reached it.
}

func (m *module) holds(addr memory.Address) bool { return m.Start <= addr && addr < m.End }

// markAt returns the marks of an address in the file.
func (m *module) markAt(addr memory.Address) uint8 {
	if i := sort.Search(len(m.marks), func(i int) bool { return m.marks[i].End() > addr }); i < len(m.marks) && m.marks[i].Address <= addr {
		return m.marks[i].Bits
	}
	return 0
}

// files keeps every module open until the report has been made.
type files struct {
	debugFile  string
	opened     []*process.Module // By the session, when the trace began.
	classifier classifier
	table      *unwind.Table
	walked     []*module      // Those in the table, in the order that they joined it.
	replaced   bool           // One of them took the addresses of another.
	reading    sync.WaitGroup // Reads symbols ahead of need.

	mu       sync.Mutex // Guards the rest, as libraries are patched while questions are answered.
	modules  []*module
	owners   []process.Control
	problems []string
}

func (f *files) problemf(format string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if problem := fmt.Sprintf(format, args...); !slices.Contains(f.problems, problem) {
		f.problems = append(f.problems, problem)
	}
}

// look returns what a process has loaded now, without stopping it.
func (f *files) look(pid int) (*view, error) {
	control, err := process.TakeControl(pid)
	if err != nil {
		return nil, fmt.Errorf("process %d: %w", pid, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	v := &view{control: control}
	for _, loaded := range control.Process().Modules {
		i := slices.IndexFunc(f.modules, func(m *module) bool { return isSame(m.Module, loaded) })
		if i < 0 {
			if !v.kept {
				v.kept, f.owners = true, append(f.owners, control)
			}
			i = len(f.modules)
			if err := f.add(loaded); err != nil {
				return nil, err
			}
		}
		v.modules = append(v.modules, f.modules[i])
	}
	return v, nil
}

func isSame(a, b *process.Module) bool {
	return a.Start == b.Start && a.Path == b.Path && bytes.Equal(a.Image.BuildID, b.Image.BuildID)
}

// add notes a module, of which the first is the executable.
func (f *files) add(loaded *process.Module) error {
	// The session reads the runtime's symbols too. Only a system's file takes no debug file, and so can be shared.
	same := func(m *process.Module) bool { return isSame(m, loaded) }
	if i := slices.IndexFunc(f.opened, same); i >= 0 && isSystemFile(loaded.Path) {
		loaded = f.opened[i]
	}
	m := &module{Module: loaded, program: program.New(loaded.Image)}
	if f.modules = append(f.modules, m); len(f.modules) == 1 && f.debugFile != "" {
		return m.program.UseDebugFile(f.debugFile)
	}
	if isSystemFile(m.Path) {
		return nil
	}
	return m.program.FindDebugFile("")
}

func (f *files) close() {
	f.reading.Wait()
	for _, m := range f.modules {
		if !slices.Contains(f.opened, m.Module) {
			_ = m.program.Close() // These only unmap.
		}
	}
	for _, control := range f.owners {
		_ = control.Close()
	}
	f.modules, f.owners = nil, nil
}

// walkThrough adds a module to the table of frames, given how many entries there are.
func (f *files) walkThrough(m *module, entries uint64) {
	if slices.Contains(f.walked, m) {
		return
	}
	f.replaced = f.replaced || slices.ContainsFunc(f.walked, func(old *module) bool { return old.Start < m.End && m.Start < old.End })
	m.since, f.walked = entries, append(f.walked, m)
	var err error
	if m.marks, err = f.classifier.marks(m.program, m.Path); err == nil {
		err = f.table.Add(m.Module, m.marks)
	}
	if err != nil {
		f.problemf("some stacks may be cut short: %v", err)
	}
}

// moduleAt returns the module that held addr when the given entry was made, or nil.
func (f *files) moduleAt(addr memory.Address, entry uint64) *module {
	for _, m := range slices.Backward(f.walked) {
		if m.holds(addr) && m.since <= entry {
			return m
		}
	}
	return nil
}

// A view is one process as it runs. It is a [memory.Reader] that keeps nothing.
type view struct {
	control process.Control
	modules []*module
	kept    bool // Some modules borrow from control, so files will close it.
}

func (v *view) release() {
	if !v.kept {
		_ = v.control.Close() // Nothing was written.
	}
}

func (v *view) moduleAt(addr memory.Address) *module {
	if i := slices.IndexFunc(v.modules, func(m *module) bool { return m.holds(addr) }); i >= 0 {
		return v.modules[i]
	}
	return nil
}

func (v *view) View(addr memory.Address) ([]byte, error) {
	data := make([]byte, 1024) // More than any record that a type's name is read from.
	n, _ := v.control.ReadAt(data, int64(addr))
	if n == 0 {
		return nil, &memory.UnmappedError{Address: addr}
	}
	return data[:n], nil
}

func (v *view) Pointer(addr memory.Address) (memory.Pointer, error) {
	word, err := memory.Uint64(v, addr)
	return memory.Pointer{Address: memory.Address(word)}, err
}
