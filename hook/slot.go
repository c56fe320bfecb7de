package hook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// slotMatches returns the methods with a vtable entry that match, and the witnesses
// that do or whose methods have no such entry.
func (h *hook) slotMatches(m *remote.Module) ([]*remote.Function, error) {
	if !m.HasSwift {
		return nil, nil
	}
	matches, err := m.Find(h.opts.Match, string(lookup.Function), string(lookup.PropertyAccessor), string(lookup.ProtocolWitness))
	if err != nil || matches == nil {
		return nil, err
	}
	witnesses, err := m.Find(nil, string(lookup.ProtocolWitness))
	inVTables, wanted := vtableCode(m), map[string]bool{}
	found := slices.DeleteFunc(matches, func(f *remote.Function) bool {
		if f.Role != lookup.ProtocolWitness && inVTables[f.Address] {
			return false
		}
		wanted[f.Display] = true
		return true
	})
	for _, w := range witnesses {
		if wanted[w.Display] || wanted[implementationOf(w)] {
			found = append(found, w)
		}
	}
	return found, err
}

func vtableCode(m *remote.Module) map[memory.Address]bool {
	code := map[memory.Address]bool{}
	for _, c := range m.Swift().Types {
		if class := c.Nominal.Class; class != nil {
			for _, method := range class.Methods {
				code[method.Impl] = true
			}
			for _, override := range class.Overrides {
				code[override.Impl] = true
			}
		}
	}
	return code
}

// conformanceOf returns the type and the protocol of a witness, or nil for another function.
func conformanceOf(f *remote.Function) (conformer, protocol *demangle.Node) {
	conformance := f.Tree.Find(demangle.ProtocolWitness).Child(0)
	return metadata.Unwrap(conformance.Child(0)), metadata.Unwrap(conformance.Child(1))
}

// implementationOf returns the name of the method that a witness calls, if that is the
// conforming type's own.
func implementationOf(witness *remote.Function) string {
	conformer, protocol := conformanceOf(witness)
	if conformer == nil || protocol == nil {
		return ""
	}
	requirement := witness.Tree.Find(demangle.ProtocolWitness).Child(1)
	return strings.Replace(requirement.String(), protocol.String()+".", conformer.String()+".", 1)
}

func (h *hook) findSlot() error {
	table := h.vtable
	if h.Kind = VTable; h.function.Role == lookup.ProtocolWitness {
		h.Kind, table = Witness, h.witnessTable
	}
	start, end, err := table()
	if err != nil {
		return err
	}
	h.old = h.function.Address + h.function.Module.Bias
	var slots []memory.Address
	for at := start; at < end; at += memory.WordSize {
		if entry, err := h.Runtime.Memory.Pointer(at); err != nil {
			return err
		} else if entry.Address == h.old {
			slots = append(slots, at)
		}
	}
	switch len(slots) {
	case 0:
		return errors.New("the table does not hold it: it is overridden, or the optimiser has removed its slot")
	case 1:
		h.Address = slots[0]
		return nil
	}
	return fmt.Errorf("%d slots of the table hold the same code", len(slots))
}

func (h *hook) vtable() (start, end memory.Address, err error) {
	if h.signature == nil || h.signature.Self == nil {
		return 0, 0, errors.New("it is not a method")
	}
	class := h.signature.Self.Layout.Type
	if class.Kind == demangle.Metatype {
		class = class.Find(demangle.Type)
	}
	if h.opts.Class != "" {
		if class, err = h.classNamed(h.opts.Class); err != nil {
			return 0, 0, err
		}
	}
	addr, err := h.Metadata(class)
	if err != nil {
		return 0, 0, err
	}
	t := h.Runtime.TypeAt(addr)
	if t == nil {
		return 0, 0, fmt.Errorf("the metadata of %s cannot be read", class)
	}
	h.note("Only instances of %s itself are affected: a subclass has a vtable of its own.", t.Name())
	return t.Members()
}

func (h *hook) classNamed(name string) (*demangle.Node, error) {
	for _, m := range h.Files() {
		if !m.HasSwift {
			continue
		}
		for _, c := range m.Swift().Types {
			if c.Kind == metadata.KindClass && (c.String() == name || c.String() == c.Module()+"."+name) {
				return c.Tree, nil
			}
		}
	}
	return nil, fmt.Errorf("no class is called %.200q", name)
}

func (h *hook) witnessTable() (start, end memory.Address, err error) {
	if h.opts.Class != "" {
		return 0, 0, errors.New("--class chooses a vtable, and this is a witness")
	}
	m := h.function.Module
	conformer, name := conformanceOf(h.function)
	conformer, name = m.Declared(conformer), m.Declared(name)
	protocol := h.Runtime.Engine.Declaration(name)
	for _, c := range m.Swift().ConformancesOf(conformer) {
		if protocol == nil || h.Runtime.Engine.Declaration(c.Protocol.Type) != protocol {
			continue
		}
		if start = c.Table + m.Bias; c.IsInstantiated || c.Table == 0 {
			start, err = h.instantiate(c.Address+m.Bias, conformer)
		}
		start += memory.WordSize // The first word points back at the conformance.
		return start, start.Add(int64(len(protocol.Methods())) * memory.WordSize), err
	}
	return 0, 0, errors.New("the record of its conformance was not found")
}

// instantiate asks the runtime for the table that it makes for a conformance.
func (h *hook) instantiate(conformance memory.Address, conformer *demangle.Node) (memory.Address, error) {
	t, err := h.Metadata(conformer)
	if err != nil {
		return 0, err
	}
	function, err := h.Symbol("swift_getWitnessTable")
	if err != nil {
		return 0, err
	}
	return h.Call(function, uint64(conformance), uint64(t))
}
