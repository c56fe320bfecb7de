package trace

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
)

// A point is a function of the runtime that does the work itself.
type point struct {
	name       string
	start, end int // Of its stub in entryCode.
	// inlines names the function that it holds a copy of. A build that calls that
	// instead is counted there.
	inlines string
}

// With swift_makeBoxUnique, these are all the functions that test the runtime's
// own hooks, and their nonatomic forms, which have none.
var points = [...]point{
	{"swift_allocObject", entryObject, entryObjectEnd, ""},
	{"swift_bufferAllocate", entryObject, entryObjectEnd, "swift_allocObject"},
	{"swift_allocBox", entryBox, entryBoxEnd, "swift_allocObject"},
	{"swift_allocEmptyBox", entryEmptyBox, entryEmptyBoxEnd, "swift_retain"},
	{"swift_retain", entryRetain, entryRetainEnd, ""},
	{"swift_tryRetain", entryRetain, entryRetainEnd, ""},
	{"swift_nonatomic_retain", entryRetain, entryRetainEnd, ""},
	{"swift_retain_n", entryRetainN, entryRetainNEnd, ""},
	{"swift_nonatomic_retain_n", entryRetainN, entryRetainNEnd, ""},
	{"swift_release", entryRelease, entryReleaseEnd, ""},
	{"swift_nonatomic_release", entryRelease, entryReleaseEnd, ""},
	{"swift_release_n", entryReleaseN, entryReleaseNEnd, ""},
	{"swift_nonatomic_release_n", entryReleaseN, entryReleaseNEnd, ""},
}

// stub returns the point's code, with the placeholders of stubs/entry.S filled in, in their order.
func (p point) stub(addresses ...memory.Address) []byte {
	word := func(n uint64) string { return string(binary.LittleEndian.AppendUint64(nil, n)) }
	var pairs []string
	for i, addr := range addresses {
		pairs = append(pairs, word(0x1111111111111111*uint64(i+1)), word(uint64(addr)))
	}
	return []byte(strings.NewReplacer(pairs...).Replace(entryCode[p.start:p.end]))
}

// bridgedReturn returns where swift_bridgeObjectRetain's call comes back to, if it
// keeps a frame pointer; otherwise 0, and the slow path walks through it.
func (m *module) bridgedReturn(f image.Function) memory.Address {
	const prologue = "\x55\x48\x89\xe5" // push rbp; mov rbp, rsp
	if text := code.Bytes(m.Image, f); bytes.HasPrefix(text, []byte(prologue)) {
		for in := range code.All(image.AMD64, text[len(prologue):], f.Address.Add(int64(len(prologue)))) {
			if in.Op == code.Call {
				return m.Bias + in.Next()
			} else if in.Writes.Has(code.RBP) {
				break
			}
		}
	}
	return 0
}

// runtimeFunctions returns those that a module defines, by name.
func (m *module) runtimeFunctions() (map[string]image.Function, error) {
	symbols, err := m.Image.Symbols()
	functions := map[string]image.Function{}
	for _, s := range symbols {
		if s.Code && strings.HasPrefix(s.Name, "swift_") {
			functions[s.Name] = image.Function{Address: s.Address, Size: s.Size}
		}
	}
	return functions, err
}

func (m *module) calls(caller image.Function, name string, callee memory.Address) bool {
	for in := range code.All(image.AMD64, code.Bytes(m.Image, caller), caller.Address) {
		if to, ok := m.program.Linkage().Target(in); ok && (to.Symbol == name || !to.IsImport() && to.Address == callee) {
			return true
		}
	}
	return false
}

// holdsHiddenRuntime reports whether a module with no runtime's symbols has Swift
// in it, and yet takes nothing from another's runtime.
func (m *module) holdsHiddenRuntime() bool {
	if m.Image.Section("swift5_type_metadata") == nil {
		return false
	}
	imports, _ := m.Image.Imports() // A fault has been met already, in its symbols.
	return !slices.ContainsFunc(imports, func(i image.Import) bool { return strings.HasPrefix(i.Name, "swift_") })
}

// patchRuntime patches a module if it holds a Swift runtime. The session knows it as loaded.
func (t *Tracer) patchRuntime(m *module, loaded *process.Module) error {
	functions, err := m.runtimeFunctions()
	if err != nil {
		return err
	}
	if _, ok := functions["swift_release"]; !ok {
		if m.holdsHiddenRuntime() {
			return fmt.Errorf("%s has the Swift runtime linked in and its symbols stripped, so swift_retain and the rest cannot be found; "+
				"give its debug file, or the unstripped build, with --debug-file", m.Path)
		}
		return nil
	}
	s := t.settings
	if unique, ok := functions["swift_makeBoxUnique"]; ok && !m.calls(unique, "swift_release", functions["swift_release"].Address) {
		s.UniqueStart, s.UniqueSize = m.Bias+unique.Address, unique.Size
	}
	text := []byte(countCode)
	if _, err := binary.Encode(text[countSettings:], binary.LittleEndian, s); err != nil {
		return err
	}
	placed, err := t.session.Place(loaded, text)
	if err != nil {
		return err
	}
	var entries []patch.Entry
	var names []string
	bridged := m.bridgedReturn(functions["swift_bridgeObjectRetain"])
	for _, p := range points {
		f, ok := functions[p.name]
		folded := slices.ContainsFunc(entries, func(e patch.Entry) bool { return e.Address == m.Bias+f.Address })
		if !ok || folded || p.inlines != "" && m.calls(f, p.inlines, functions[p.inlines].Address) {
			continue
		}
		stub := p.stub(s.Index, s.Shared, placed+countSlowly, bridged)
		entries = append(entries, patch.Entry{Module: loaded, Address: m.Bias + f.Address, Size: f.Size, Stub: func(memory.Address) []byte { return stub }})
		names = append(names, p.name)
	}
	results, err := t.session.Install(entries)
	for i, result := range results {
		if result.Refusal != nil {
			t.files.problemf("calls of %s are not counted, as it cannot be patched safely: %v", names[i], result.Refusal)
		}
	}
	t.patched = true
	// The report is sure to need these, and meets any error again.
	t.files.reading.Go(func() { _, _ = m.program.Table() })
	return err
}
