// Package process reads the memory of a Linux program, running or in a core
// file. It knows no programming language.
//
// There are three ways in. [Snapshot] stops a process, copies it and lets it go.
// [Attach] holds it still and copies only what is read. [OpenCore] reads a core,
// on any operating system. None of them writes to the target or runs code in it.
// Only a [Control] does that.
package process

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Process is an address space at one moment. It is a [memory.Reader], it is
// safe for concurrent use, and its fields must not be changed.
type Process struct {
	Arch     image.Arch
	PID      int
	Mappings []Mapping // By address.
	Modules  []*Module // The executable first. Those that were not found are among the Problems.
	Threads  []Thread

	Pause    time.Duration // How long the target was stopped; after Attach, Resume sets it.
	Resident uint64        // Bytes in physical memory; 0 if unknown, as in most cores.

	spans    []span // By address.
	runs     func() []span
	held     held   // nil except after Attach.
	auxv     []byte // The auxiliary vector.
	problems []error
	closers  []func() error
	forget   func() error // Gives back the memory that a copy takes.
}

// A Mapping is a range of addresses with one origin and one protection.
type Mapping struct {
	Start, End           memory.Address
	Read, Write, Execute bool
	Shared               bool
	// Path is a file as the target names it, a label such as "[heap]" or
	// "[stack]", or empty. Most cores have no labels.
	Path     string
	Offset   uint64 // In the file.
	Resident uint64 // Bytes in physical memory, if the Process's Resident is known.
}

// Size returns the mapping's length in bytes.
func (m *Mapping) Size() uint64 { return uint64(m.End - m.Start) }

// IsFile reports whether a file backs the mapping.
func (m *Mapping) IsFile() bool { return m.Path != "" && m.Path[0] == '/' }

// Options say how to read a live process.
type Options struct {
	// Progress is told how many bytes have been copied. The target is stopped
	// meanwhile, so it is called from a goroutine that the copy does not wait for.
	Progress func(done, total uint64)

	// Ready looks at the stopped target before anything is copied, and must not
	// keep what it reads. If it returns an error, such as that a collection is
	// under way, the target runs on for a moment and is stopped again. After
	// some seconds of that, the last error is returned.
	Ready func(*Process) error
}

// held is a target that stays stopped while it is read.
type held interface {
	view(addr memory.Address) ([]byte, error)
	resume() time.Duration
}

// MappingAt returns the mapping that holds addr, or nil.
func (p *Process) MappingAt(addr memory.Address) *Mapping {
	i, found := slices.BinarySearchFunc(p.Mappings, addr, func(m Mapping, addr memory.Address) int {
		switch {
		case m.End <= addr:
			return -1
		case m.Start > addr:
			return 1
		}
		return 0
	})
	if !found {
		return nil
	}
	return &p.Mappings[i]
}

// Problems returns what could not be read, each with its remedy. An analysis of
// a process that has problems may be short, and must say so.
func (p *Process) Problems() []error { return slices.Clone(p.problems) }

func (p *Process) problemf(format string, args ...any) {
	p.problems = append(p.problems, fmt.Errorf(format, args...))
}

// Resume lets a target that [Attach] stopped run on. What has been read stays
// readable. For any other Process, and when called again, it does nothing.
func (p *Process) Resume() {
	if p.held != nil {
		p.Pause = p.held.resume()
	}
}

// Release gives up the target's memory, and keeps its modules, mappings and threads.
// Every read fails from then on, and no bytes that were read may be used again.
// It must not be called during a read.
func (p *Process) Release() {
	p.Resume()
	p.spans, p.held, p.runs = nil, nil, func() []span { return nil }
	if p.forget != nil {
		_ = p.forget() // Close tries again, and reports it.
	}
}

// Close resumes the target and releases its copy and its modules. Nothing that
// was borrowed from them may be used again.
func (p *Process) Close() error {
	p.Resume()
	var errs []error
	for _, release := range p.closers {
		errs = append(errs, release())
	}
	p.closers, p.spans = nil, nil
	return errors.Join(errs...)
}
