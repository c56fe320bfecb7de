package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/value"
)

// A Function is one of a module's.
type Function struct {
	program.Symbol // Its Address is the file's. Its Tree is nil unless it is Swift's.
	Display        string
	Role           lookup.Role
	Module         *Module

	isVersioned bool // Its library exports several of this name.
}

// Find returns the functions of m that match. With no roles, that leaves out thunks and
// helpers. A nil match fits all.
func (m *Module) Find(match lookup.Matcher, roles ...string) ([]*Function, error) {
	if roles == nil {
		roles = []string{string(lookup.Function), string(lookup.PropertyAccessor), string(lookup.Closure)}
	}
	filter, err := lookup.ParseRoles(roles)
	if err != nil {
		return nil, err
	}
	report, err := lookup.Find(m.Program, lookup.Query{Match: match, Roles: filter})
	if err != nil || len(report.Symbols) == 0 {
		return nil, err
	}
	table, err := m.Table()
	if err != nil {
		return nil, err
	}
	var found []*Function
	exported := map[string]*Function{}
	for _, s := range report.Symbols {
		if other := exported[s.Display]; other != nil && s.Exported {
			other.isVersioned = other.isVersioned || other.Address != s.Address
			continue
		}
		aliases := table.StartingAt(s.Address)
		i := slices.IndexFunc(aliases, func(alias program.Symbol) bool { return alias.String() == s.Display })
		if i < 0 {
			continue
		}
		f := &Function{Symbol: aliases[i], Display: s.Display, Role: s.Role, Module: m}
		if f.Tree == nil {
			f.Tree, _ = demangle.Parse(f.Name) // A name that does not parse is not Swift's.
		}
		if found = append(found, f); s.Exported {
			exported[s.Display] = f
		}
	}
	return found, nil
}

// Named returns the functions that go by name in the first of modules that has any.
func Named(name string, modules ...*Module) ([]*Function, error) {
	for _, m := range modules {
		if found, err := m.Find(lookup.Name(name)); err != nil || found != nil {
			return found, err
		}
	}
	return nil, value.Missing("no function is called %.200q. A Swift name starts with its module, as App.greet does; "+
		"-O removes a function that it has inlined everywhere, and strip removes its name", name)
}

// Candidates lists functions for a message, each on a new line.
func Candidates(functions []*Function) (text string) {
	const shown = 20
	for _, f := range functions[:min(len(functions), shown)] {
		text += "\n  " + f.Display
	}
	if len(functions) > shown {
		text += fmt.Sprintf("\n  and %d more", len(functions)-shown)
	}
	return text
}

// Entry returns where f starts in the process. The target's own loader chooses among
// the versions of a C function, and resolves an IFUNC.
func (p *Process) Entry(f *Function) (memory.Address, error) {
	switch {
	case f.isVersioned:
		name, err := p.Store(append([]byte(f.Name), 0))
		if err != nil {
			return 0, err
		}
		dlsym, err := p.Symbol("dlsym")
		if err != nil {
			return 0, err
		}
		addr, err := p.Call(dlsym, 0, uint64(name))
		if err == nil && addr == 0 {
			err = fmt.Errorf("%s has several versions, and the loader names none as the default", f.Display)
		}
		return addr, err
	case f.Resolver:
		return p.Call(f.Address + f.Module.Bias)
	}
	return f.Address + f.Module.Bias, nil
}

// Symbol returns the address of one of the C library's or the Swift runtime's symbols.
func (p *Process) Symbol(name string) (memory.Address, error) {
	if addr, ok := p.symbols[name]; ok {
		return addr, nil
	}
	for _, m := range p.modules {
		symbols, _ := m.Image.Symbols() // Another module may have it.
		for _, s := range symbols {
			if s.Name == name && !s.Resolver {
				p.symbols[name] = s.Address + m.Bias
				return s.Address + m.Bias, nil
			}
		}
	}
	return 0, fmt.Errorf("it has no symbol %s", name)
}

// ErrNoSignature says that a function is not Swift's, and was given no signature.
var ErrNoSignature = errors.New("it is not a Swift function, so give its type, as in --signature '(Double) -> Double'")

// Signature returns that of a Swift function, or for another, the one that c spells.
func (p *Process) Signature(f *Function, c string) (*convention.Signature, error) {
	switch {
	case f.Tree != nil && f.Module.HasSwift:
		s, err := convention.Of(p.Runtime.Engine, f.Module.Declared(f.Tree))
		if err != nil {
			return nil, err
		}
		return s, p.checkFrozen(s)
	case f.Tree != nil:
		return convention.Of(p.Runtime.Engine, f.Tree)
	case c == "":
		return nil, ErrNoSignature
	}
	s, err := convention.OfC(p.Runtime.Engine, c)
	if err != nil {
		return nil, fmt.Errorf("--signature %.200q: %w", c, err)
	}
	return s, nil
}

// TypeOf spells a signature without its labels or its self. Two that are spelled alike
// pass their arguments alike.
func TypeOf(s *convention.Signature) string {
	params := make([]string, len(s.Params))
	for i, v := range s.Params {
		if params[i] = v.Layout.Type.String(); v.IsInOut {
			params[i] = "inout " + params[i]
		} else if v.IsOwned && !v.Layout.IsTrivial {
			params[i] = "consuming " + params[i]
		}
	}
	arrow := ") -> "
	if s.Throws {
		arrow = ") throws -> "
	}
	return "(" + strings.Join(params, ", ") + arrow + s.Result.Layout.Type.String()
}
