package cost_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/sites"
	"github.com/bonnet/bonnet/swift/compiler"
)

// irKinds says which callees in LLVM IR are of each kind, and in what share of
// functions the counts must agree. The back end merges and copies the tails of blocks,
// which are mostly releases, so reference counting is only reported.
var irKinds = []struct {
	kind     sites.Kind
	required float64
	callee   *regexp.Regexp
}{
	{sites.Alloc, 0.99, regexp.MustCompile(`^swift_(alloc(Object|Box|Error)|makeBoxUnique|bufferAllocate|slowAlloc)$|` +
		`^\$ss1\d_(Set|Dictionary)StorageC(8allocate|4copy|6resize)\w*FZ$|^\$ss11_StringGutsV4grow|` +
		`^\$s(Sa|s15ContiguousArrayV)2\d_allocate(Buffer)?Uninitialized\w*FZ$|^\$ss27_allocateUninitializedArray\w*lF$|` +
		irGrowth.String())},
	{sites.Cast, 0.99, regexp.MustCompile(`^swift_(dynamicCast|conformsToProtocol)`)},
	{sites.Exclusivity, 0.99, regexp.MustCompile(`^swift_beginAccess$`)},
	{sites.Retain, 0, regexp.MustCompile(`^swift_(\w*[rR]etain|weak(Load|Init|Assign|Copy))`)},
	{sites.Release, 0, regexp.MustCompile(`^swift_(\w*[rR]elease|weakDestroy)`)},
}

var (
	irCall = regexp.MustCompile(`\b(?:call|invoke) [^@\n]*@"?([^"( ]+)"?\(`)
	// Merged, outlined, an accessor of metadata or of a witness table, or the compiler's own.
	irHelper = regexp.MustCompile(`(Tm|WO[a-z]\d*_?|Ma|W[lbT])$|^__swift_|^objectdestroy`)
	// One that grows an array, unless it is merged. It has no row either.
	irGrowth = regexp.MustCompile(`^\$s(Sa|s15ContiguousArrayV|s\d\d_\w*ArrayBufferV)` +
		`((16_createNewBuffer|20_consumeAndCreateNew)14buffer|36_reserveCapacityAssuming|15reserveCapacityyySiF|6appendyyxnF)(\w*[^m])?$`)
)

// irCallees lists what each function of a module calls.
type irCallees map[string][]string

func readIR(t *testing.T, path string) irCallees {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	module := irCallees{}
	for _, definition := range compiler.Definitions(string(text)) {
		module[definition.Name] = []string{}
		for _, call := range irCall.FindAllStringSubmatch(definition.Text, -1) {
			module[definition.Name] = append(module[definition.Name], call[1])
		}
	}
	return module
}

// count returns the number of matching calls in a function and in its helpers.
func (m irCallees) count(function string, match *regexp.Regexp, active map[string]bool) (n int) {
	active[function] = true
	defer delete(active, function)
	for _, callee := range m[function] {
		if match.MatchString(callee) {
			n++
		} else if !active[callee] && irHelper.MatchString(callee) {
			n += m.count(callee, match, active)
		}
	}
	return n
}

func TestAgainstIR(t *testing.T) {
	compareWithIR(t, regressions)
}

// TestPackageAgainstIR compiles the Swift files of the folder that
// BONNET_SWIFT_PACKAGE names as one module, or else a fixture, for both processors.
func TestPackageAgainstIR(t *testing.T) {
	testenv.Slow(t)
	sources, err := filepath.Glob(filepath.Join(cmp.Or(os.Getenv("BONNET_SWIFT_PACKAGE"), "testdata"), "*.swift"))
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.LinuxARM64} {
		t.Run(target.String(), func(t *testing.T) {
			compareWithIR(t, testenv.Fixture{Sources: sources, Target: target, Kind: testenv.Library, Optimize: true})
		})
	}
}

func compareWithIR(t *testing.T, fixture testenv.Fixture) {
	report := rank(t, fixture, cost.Options{Free: true, Sites: true})
	fixture.Kind = testenv.IR
	module := readIR(t, testenv.Build(t, fixture))

	var compared []*cost.Function
	for _, f := range report.Functions {
		if f.Name != nil && module[*f.Name] != nil && !irHelper.MatchString(*f.Name) {
			compared = append(compared, f)
		}
	}
	own := 0
	for name := range module {
		if !irHelper.MatchString(name) && !irGrowth.MatchString(name) {
			own++
		}
	}
	requireShare(t, "functions of the IR that are in the report", len(compared), own, 0.95)

	for _, k := range irKinds {
		agreed, all := 0, 0
		for _, f := range compared {
			got, _ := f.Costs.Of(k.kind)
			want := module.count(*f.Name, k.callee, map[string]bool{})
			if got == 0 && want == 0 {
				continue // Agreeing on nothing would flatter the figure.
			}
			if all++; got == want {
				agreed++
			} else if k.required > 0 {
				t.Logf("%s: %d in the binary, %d in the IR, at %v in %s", k.kind, got, want, f.Address, *f.Name)
			}
		}
		requireShare(t, "functions that agree on "+string(k.kind), agreed, all, k.required)
	}
	checkNaming(t, compared)
}

// checkNaming measures how many sites say what they are.
func checkNaming(t *testing.T, functions []*cost.Function) {
	var allocations, typed, openBoxes, indirect, classified int
	for _, f := range functions {
		for _, site := range f.Sites {
			switch site.Kind {
			case sites.Alloc:
				allocations++
				if site.Type != nil && *site.Type != "[_]" {
					typed++
				} else if site.What == sites.ExistentialBox {
					openBoxes++ // Generic code boxes a value of any type.
				}
			case sites.VTableCall, sites.WitnessCall, sites.ClosureCall, sites.ValueWitness:
				indirect, classified = indirect+1, classified+1
			case sites.UnknownCall:
				indirect++
			}
		}
	}
	requireShare(t, "allocations with a type's name", typed, allocations, 0)
	requireShare(t, "the same, without the existential boxes that have none", typed, allocations-openBoxes, 0.95)
	requireShare(t, "indirect calls of a known kind", classified, indirect, 0.90)
}

func requireShare(t *testing.T, what string, part, whole int, required float64) {
	t.Helper()
	share := float64(part) / float64(max(whole, 1))
	t.Logf("%s: %d of %d, %.1f%%", what, part, whole, 100*share)
	if whole > 0 && share < required {
		t.Errorf("%s: want at least %.0f%%", what, 100*required)
	}
}
