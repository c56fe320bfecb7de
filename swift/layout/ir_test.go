package layout_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/swiftgen"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/layout"
)

// A Mach-O program cannot run here, so the optimiser runs it: each call of sink
// is left with constant arguments, the words of a value.
const sinks = `
@_silgen_name("sink") func sink(_: Int, _: Int, _: Int, _: Int, _: Int, _: Int, _: Int, _: Int)

@_transparent func show<T>(_ type: Int, _ index: Int, _ value: T) {
  var words = (0, 0, 0, 0, 0, 0)
  guard MemoryLayout<T>.size <= 48 else { return }
  withUnsafeMutablePointer(to: &words) { UnsafeMutableRawPointer($0).assumingMemoryBound(to: T.self).initialize(to: value) }
  sink(type, index, words.0, words.1, words.2, words.3, words.4, words.5)
}
`

// probes declares for each type a struct that holds one between two bytes. Its
// value witnesses and field offsets give away all the type's figures.
func probes(p *swiftgen.Program) string {
	var text strings.Builder
	for i, generated := range p.Types {
		suppressed := ""
		if generated.IsNoncopyable {
			suppressed = ": ~Copyable"
		}
		fmt.Fprintf(&text, "public struct Probe%d%s { var first: UInt8; var value: %s; var last: (UInt8, UInt8) }\n", i, suppressed, generated.Name)
	}
	return text.String()
}

func constants(p *swiftgen.Program) string {
	var text strings.Builder
	for i, generated := range p.Types {
		for j, v := range generated.Values {
			// Of hundreds of cases, the first, the last and a sample will do.
			if v.IsConstant && !generated.IsNoncopyable && (j < 8 || j%50 == 0 || j > len(generated.Values)-8) {
				fmt.Fprintf(&text, "public func value%d_%d() { show(%[1]d, %[2]d, Probe%[1]d(first: 0, value: %[3]s, last: (0, 0))) }\n", i, j, v.Source)
			}
		}
	}
	return sinks + text.String()
}

func checkAgainstIR(t *testing.T, p *swiftgen.Program) {
	s := open(t, testenv.Build(t, p.Fixture(probes(p))), program.Search{})
	f := p.Fixture(probes(p) + constants(p))
	f.Kind, f.Strip, f.Optimize = testenv.IR, false, true
	path := testenv.Build(t, f)
	ir, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	witnesses := numbersIn(ir, `(?m)^@"\$s3App\d+Probe(\d+)VWV" = .* i64 (\d+), i64 (\d+), i32 (\d+), i32 (\d+) }`)
	offsets := numbersIn(ir, `(?m)^@"\$s3App\d+Probe(\d+)VMf" = .* i32 0, i32 (\d+), i32 (\d+)`)
	if len(witnesses) != len(p.Types) || len(offsets) != len(p.Types) {
		t.Fatalf("%s has witnesses for %d probes and offsets for %d, want %d", path, len(witnesses), len(offsets), len(p.Types))
	}
	fields := make([]layout.Field, len(p.Types))
	compared := 0
	for k, w := range witnesses {
		i := w[0]
		probe := s.Of(s.types[fmt.Sprint("Probe", i)])
		if p.Types[i].IsNoncopyable { // the file does not name the type of such a field
			if l := s.Of(s.types[p.Types[i].Name]); !p.Types[i].HoldsNoncopyable {
				if err := checkDerived(l); err != nil {
					t.Error(err)
				}
			}
			continue
		}
		compared++
		err := checkProbe(probe, w[1:], offsets[k][1:])
		if err == nil && p.Types[i].IsClass {
			err = checkDerived(s.Instance(probe.Fields[1].Layout.Type))
		}
		if err != nil {
			t.Errorf("%s: %v", p.Types[i].Name, err)
			continue
		}
		fields[i] = probe.Fields[1]
	}

	values := numbersIn(ir, `call swiftcc void @sink\(i64 (\d+)`+strings.Repeat(`, i64 (-?\d+)`, 7)+`\)`)
	if len(values) < len(p.Types)/2 {
		t.Errorf("%s has only %d constant values", path, len(values))
	}
	for _, v := range values {
		generated, f := p.Types[v[0]], fields[v[0]]
		if f.Layout == nil {
			continue
		}
		data, _ := binary.Append(nil, binary.LittleEndian, v[2:])
		if err := checkValue(f.Layout, data[f.Offset:][:f.Layout.Size], generated.Values[v[1]], 0); err != nil {
			t.Errorf("%s: %v", generated.Name, err)
		}
	}
	t.Logf("%d types and %d values in %s", compared, len(values), path)
}

// numbersIn returns the groups of each match.
func numbersIn(ir []byte, pattern string) (all [][]uint64) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(ir, -1) {
		var numbers []uint64
		for _, group := range match[1:] {
			n, _ := strconv.ParseInt(string(group), 10, 64)
			numbers = append(numbers, uint64(n))
		}
		all = append(all, numbers)
	}
	return all
}

func checkProbe(probe *layout.Layout, witnesses, offsets []uint64) error {
	if err := checkDerived(probe); err != nil {
		return err
	}
	flags := witnesses[2] // TargetValueWitnessFlags
	want := figures{
		Size: witnesses[0], Stride: witnesses[1], Alignment: flags&0xff + 1, ExtraInhabitants: uint32(witnesses[3]),
		IsTrivial: flags&(1<<16) == 0, IsBitwiseTakable: flags&(1<<20) == 0,
	}
	if got := figuresOf(probe); got != want {
		return fmt.Errorf("its probe is %+v, want %+v", got, want)
	}
	for i, f := range probe.Fields[1:] {
		if f.Layout.Size > 0 && f.Offset != offsets[i] {
			return fmt.Errorf("its probe has %s at %d, want %d", f.Name, f.Offset, offsets[i])
		}
	}
	return nil
}
