// Package breakpoint counts the calls of functions in a running program, with
// their stacks and first arguments, and never stops it.
package breakpoint

//go:generate go run github.com/bonnet/bonnet/internal/stubgen

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/unwind"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
)

// Options say where to count, and what to keep.
type Options struct {
	Match lookup.Matcher

	// Roles are terms of [lookup.ParseRoles]. Nil leaves out thunks, witnesses and
	// the compiler's helpers.
	Roles []string

	Stacks, Arguments bool
}

// A Set is the breakpoints of one session.
type Set struct {
	opts      Options
	target    *remote.Process
	locations []*location
	byPlace   map[place]*location

	handler memory.Address // 0 if hits are only counted
	frames  *unwind.Table
	table   memory.Address
	stacks  array[stackTable]

	problems []string
}

// A location is one address, which several merged functions may share.
type location struct {
	functions []*remote.Function
	point     *point
	address   memory.Address // of the point, in the target
	refusal   error

	signature *convention.Signature
	unread    error // why there is no signature
	calls     []keptCall
}

// A place is an address in one build of a file, wherever that is loaded.
type place struct {
	path, build string
	address     memory.Address
}

var errResolver = errors.New("it is an IFUNC, whose code only chooses among other functions")

// Start sets a breakpoint on each function that matches, in the program, its
// libraries and those that it loads later.
func Start(session *patch.Session, opts Options) (*Set, error) {
	s := &Set{opts: opts, target: remote.Open(session, 0), byPlace: map[place]*location{}}
	if err := s.prepareHandler(); err != nil {
		return nil, err
	}
	if err := s.add(session.Modules()); err != nil {
		return nil, err
	}
	return s, session.OnLoad(func(loaded []*process.Module) error {
		s.target = remote.Open(session, 0)
		return s.add(loaded)
	})
}

// Len returns the number of locations so far.
func (s *Set) Len() int { return len(s.locations) }

func (s *Set) prepareHandler() error {
	if !s.opts.Stacks && !s.opts.Arguments {
		return nil
	}
	code, err := s.target.Place(s.target.Modules()[0], []byte(hitCode))
	if s.handler = code + hitOnHit; err != nil || !s.opts.Stacks {
		return err
	}
	frames, err := s.target.Share(unwind.Size)
	if err != nil {
		return err
	}
	s.frames, s.table = unwind.New(frames.Bytes, s.target.Mappings()), frames.Address
	s.stacks, err = share[stackTable](s.target.Session, 1)
	return err
}

func (s *Set) add(modules []*process.Module) error {
	var found []*location
	for _, m := range s.target.Files() {
		if !slices.Contains(modules, m.Loaded) {
			continue
		}
		functions, err := m.Find(s.opts.Match, s.opts.Roles...)
		if err != nil {
			return err
		}
		found = append(found, locate(functions)...)
		if s.frames != nil {
			if err := s.frames.Add(m.Loaded, nil); err != nil {
				s.problems = append(s.problems, fmt.Sprintf("stacks may end early in %s: %v", m.Loaded.Path, err))
			}
		}
	}
	for i, l := range found {
		f := l.functions[0]
		at := place{f.Module.Loaded.Path, string(f.Module.Image.BuildID), f.Address}
		// A library that is loaded again carries on its counts.
		if old := s.byPlace[at]; old != nil && old.point != nil && old.functions[0].Display == f.Display {
			old.functions, old.refusal, found[i] = l.functions, l.refusal, old
		} else {
			s.byPlace[at], s.locations = l, append(s.locations, l)
		}
	}
	found = slices.DeleteFunc(found, func(l *location) bool { return l.refusal != nil })
	if err := s.givePoints(slices.DeleteFunc(slices.Clone(found), func(l *location) bool { return l.point != nil })); err != nil {
		return err
	}
	return s.install(found)
}

func locate(functions []*remote.Function) (locations []*location) {
	byAddress := map[memory.Address]*location{}
	for _, f := range functions {
		if !f.Code {
			continue
		}
		l := byAddress[f.Address]
		if l == nil {
			l = new(location)
			byAddress[f.Address], locations = l, append(locations, l)
		}
		if l.functions = append(l.functions, f); f.Resolver {
			l.refusal = errResolver
		}
	}
	return locations
}

func (s *Set) givePoints(locations []*location) error {
	if len(locations) == 0 {
		return nil
	}
	points, err := share[point](s.target.Session, len(locations))
	var calls array[keptCall]
	if err == nil && s.opts.Arguments {
		calls, err = share[keptCall](s.target.Session, maxCalls*len(locations))
	}
	if err != nil {
		return err
	}
	for i, l := range locations {
		l.point, l.address = &points.records[i], points.address(i)
		*l.point = point{handler: s.handler, table: s.table, stacks: s.stacks.start}
		if s.opts.Arguments && s.planArguments(l) {
			l.calls, l.point.calls = calls.records[maxCalls*i:][:maxCalls], calls.address(maxCalls*i)
		}
		if strings.Contains(l.functions[0].Name, ".cold") { // It is jumped to, with no return address on top.
			l.point.table = 0
		}
	}
	return nil
}

func (s *Set) install(locations []*location) error {
	entries := make([]patch.Entry, len(locations))
	for i, l := range locations {
		f := l.functions[0]
		entries[i] = patch.Entry{Module: f.Module.Loaded, Address: f.Address + f.Module.Bias, Size: f.Size, Stub: l.stub}
	}
	results, err := s.target.Install(entries)
	for i, result := range results {
		locations[i].refusal = result.Refusal
	}
	return err
}

func (l *location) stub(memory.Address) []byte {
	code := binary.LittleEndian.AppendUint64([]byte(hitCode[hitStart:hitPoint-memory.WordSize]), uint64(l.address))
	if l.point.handler == 0 {
		return append(code, hitCode[hitPoint:hitCallHandler]+hitCode[hitLeave:hitEnd]...)
	}
	return append(code, hitCode[hitPoint:hitEnd]...)
}
