package frozen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

func engine(p *program.Program, libraries ...layout.Library) *layout.Engine {
	return layout.NewEngine(layout.TargetOf(p.Image), slices.Values(libraries))
}

func isFixedValue(c *metadata.Context) bool {
	return c != nil && c.Nominal != nil && c.Kind != metadata.KindClass && !c.Nominal.IsHidden && len(c.Params) == 0
}

// measured has a library's figures, and none of its declarations.
type measured struct {
	*frozen.Table
	library *metadata.Catalog
}

func (m measured) StoredLayout(name *demangle.Node) *metadata.StoredLayout {
	return m.library.StoredLayout(name)
}

func TestTableAgreesWithTheLibraries(t *testing.T) {
	for _, test := range []struct {
		path  string
		table *frozen.Table
		least int
	}{
		{testenv.ToolchainFile(t, "libswiftCore.so"), frozen.Linux(), 170},
		{testenv.ToolchainFile(t, "libswift_Concurrency.so"), frozen.Linux(), 5},
		{testenv.CorpusFile(t, "libswift_Concurrency.dylib"), frozen.Apple(), 2},
	} {
		p := opened.Program(t, test.path)
		e, checked := engine(p, measured{test.table, p.Swift()}), 0
		for _, declared := range p.Swift().Types {
			if c := test.table.Declaration(declared.Tree); isFixedValue(c) {
				if checked++; !agrees(e.Of(c.Tree)) {
					t.Errorf("%s: %s%s", c, e.Of(c.Tree).Unknown, e.Of(c.Tree).Partial)
				}
			}
		}
		if t.Logf("%s: %d types", test.path, checked); checked < test.least {
			t.Errorf("%s: only %d types were checked", test.path, checked)
		}
	}
}

func agrees(l *layout.Layout) bool { return l.IsKnown() && l.Partial == "" && l.Stored != nil }

const genericTypes = `[Int]; [String: Int]; Set<Int>; ArraySlice<Bool>; ContiguousArray<Int>; Bool??; Range<Int8>;
	ClosedRange<Int16>.Index; Result<Bool, any Error>; Slice<String>; Set<Int>.Index; Dictionary<Int, Int>.Iterator;
	SIMD2<UInt8>; SIMD3<Float>; SIMD64<Double>; SIMDMask<SIMD4<Int32>>; UnsafeBufferPointer<Int>; UnsafePointer<Int>?;
	Unmanaged<AnyObject>; IndexingIterator<[Int]>; EnumeratedSequence<String>.Iterator; StrideTo<Double>;
	Zip2Sequence<[Int], String>.Iterator; LazyMapSequence<[Int], Bool>; AnyCollection<Int>; KeyPath<Int, Int>;
	DefaultIndices<String>; FlattenSequence<[[Int]]>.Index; Task<Int, Never>; UnsafeContinuation<Int, Never>;
	any Hashable; any Actor; any Codable; any Collection.Type`

// unnameable types are internal, newer than the compiler, or not on every target.
func unnameable(name string) bool {
	return strings.Contains(name, "_") || name == "RawSpan" || name == "Float80"
}

// The compiler measures a struct around each public type. The fixtures' standard
// library has no bridged storage, so Linux's table describes it on every target.
func TestTableAgreesWithTheCompiler(t *testing.T) {
	table := frozen.Linux()
	types := strings.Split(genericTypes, ";")
	for path := range table.Paths() {
		name, isStandard := strings.CutPrefix(path, "Swift.")
		if c := table.Lookup(path); isStandard && isFixedValue(c) && c.Nominal.Suppressed == nil && !unnameable(name) {
			types = append(types, name)
		}
	}
	var text strings.Builder
	for i, name := range types {
		fmt.Fprintf(&text, "public struct Probe%d { var first: UInt8; var value: %s }\n", i, strings.TrimSpace(name))
	}
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64, testenv.MacAMD64} {
		t.Run(target.String(), func(t *testing.T) {
			p := opened.Program(t, testenv.Build(t, testenv.Fixture{
				Text: map[string]string{"Probes.swift": text.String()}, Target: target, Kind: testenv.Library,
				Flags: []string{"-Xfrontend", "-disable-availability-checking"},
			}))
			if len(p.Swift().Types) < len(types) {
				t.Fatalf("the library has %d types, want %d", len(p.Swift().Types), len(types))
			}
			e := engine(p, p.Swift(), table)
			for _, probe := range p.Swift().Types {
				if l := e.Of(probe.Tree); !agrees(l) {
					t.Errorf("%s: %s%s", probe.Nominal.Fields[1].Type, l.Unknown, l.Partial)
				}
			}
			t.Logf("%d types", len(types))
		})
	}
}
