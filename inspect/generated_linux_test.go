package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/swiftgen"
	"github.com/bonnet/bonnet/value"
)

// mirrorSource prints the numbers, strings and enum cases that Mirror finds in a value.
const mirrorSource = `import Glibc
struct Held<T> { var value: T }
final class Holder { var all: [Any] = [] }
let holder = Holder()
func lanes<V: SIMD>(_ v: V) -> String { v.indices.map { "\(v[$0]) " }.joined() }
func leaves(_ m: Mirror) -> String { (m.superclassMirror.map(leaves) ?? "") + m.children.map { leaves(of: $0.value) }.joined() }
func leaves(of x: Any) -> String {
    let m = Mirror(reflecting: x)
    if m.displayStyle == .optional { return m.children.isEmpty ? "nil " : leaves(m) }
    if m.displayStyle == .enum { return (m.children.first?.label ?? "\(x)") + " " + leaves(m) }
    if let v = x as? any SIMD { return lanes(v) }
    if x is any Numeric || x is Bool || x is String || x is Character { return "\(x) " }
    return x is UnsafeRawPointer ? "" : leaves(m)
}
func hold<T>(_ x: T) { holder.all.append(Held(value: x)); print(leaves(of: Held(value: x))) }
`

// leaves is the same for a report.
func leaves(v *value.Value) (text string) {
	switch {
	case v.Error != "" || v.Unknown != "" && v.Kind != value.Record:
		return "<" + v.Error + v.Unknown + "> "
	case v.Kind == value.Function:
		return ""
	case v.Key != nil:
		text = leaves(v.Key)
	}
	switch {
	case v.Value == nil, strings.HasPrefix(*v.Value, "0x"), strings.HasPrefix(*v.Value, "App."), strings.HasPrefix(*v.Value, "Swift."):
	case strings.HasPrefix(*v.Value, "Optional("):
		text += "nil "
	default:
		text += *v.Value + " "
	}
	for _, child := range v.Children {
		text += leaves(child)
	}
	return text
}

func TestAgainstMirror(t *testing.T) { checkAgainstMirror(t, 1, 30) }

func TestManyAgainstMirror(t *testing.T) {
	testenv.Slow(t)
	// With some seeds, such as 101, the program dies in Swift's own Mirror.
	for _, seed := range []uint64{100, 102} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkAgainstMirror(t, seed, 120) })
	}
}

func checkAgainstMirror(t *testing.T, seed uint64, types int) {
	program := swiftgen.Generate(swiftgen.Options{Seed: seed, Types: types})
	main := mirrorSource
	var sources []string
	for _, typ := range program.Types {
		for _, v := range typ.Values {
			if !typ.IsNoncopyable && !typ.HoldsNoncopyable {
				sources = append(sources, fmt.Sprintf("(%s) as %s", v.Source, typ.Name))
				main += "hold(" + sources[len(sources)-1] + ")\n"
			}
		}
	}
	running := testenv.Start(t, testenv.Build(t, program.Fixture(main+"print(\"ready\"); fflush(nil); _ = readLine()\n")), nil)
	got := mustRead(t, snapshot(t, running), inspect.Options{Type: "Holder", Expression: ".all"}).Children[0].Children
	if len(got) != len(sources) || len(running.Lines) != len(sources) {
		t.Fatalf("read %d values of %d, and Mirror %d", len(got), len(sources), len(running.Lines))
	}
	for i, want := range running.Lines {
		if text := leaves(got[i]); text != want {
			t.Errorf("%s\n   got %s\nMirror %s", sources[i], text, want)
		}
	}
	t.Logf("compared %d values", len(sources))
}
