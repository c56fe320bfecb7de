package infer

import (
	"cmp"
	"debug/macho"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/swift/demangle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, file string) *program.Program {
	t.Helper()
	p := must(program.Open(file, image.Options{}))
	t.Cleanup(func() { _ = p.Close() })
	return p
}

// strip returns the path of a copy of p without symbols. Like Apple's strip, and unlike
// LLVM's, it takes an executable's exports too.
func strip(t testing.TB, p *program.Program) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "stripped")
	if err := os.WriteFile(file, p.Image.Data, 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "llvm-strip", file)
	if p.Image.Format != image.MachO || p.Image.Kind != image.Executable {
		return file
	}
	const headerSize, dyldInfoOnly, exportsTrie = 32, 0x80000022, 0x80000033
	data, at := must(os.ReadFile(file)), headerSize
	for _, load := range must(macho.NewFile(strings.NewReader(string(data)))).Loads {
		end := at + len(load.Raw())
		if command := binary.LittleEndian.Uint32(data[at:]); command == dyldInfoOnly || command == exportsTrie {
			clear(data[end-8 : end]) // Both end in the trie's offset and size.
		}
		at = end
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func claimAt(claims []claim.Claim, addr memory.Address) claim.Owner {
	i := sort.Search(len(claims), func(i int) bool { return claims[i].Address > addr }) - 1
	if i < 0 || uint64(addr-claims[i].Address) >= claims[i].Size {
		return claim.Owner{}
	}
	return *claims[i].Owner
}

// A score counts bytes of code.
type score struct {
	owned, covered float64 // That has an owner; and of that, that was given one.
	given, right   float64
	mistakes       map[string]float64
}

func (s *score) add(size uint64, got, want string) {
	n := float64(size)
	if want != "" {
		s.owned += n
	}
	if got != "" {
		s.given += n
	}
	if got != "" && want != "" {
		s.covered += n
	}
	if got != "" && got == want {
		s.right += n
	} else if got != want {
		if s.mistakes == nil {
			s.mistakes = map[string]float64{}
		}
		s.mistakes[fmt.Sprintf("%q for %q", got, want)] += n
	}
}

func (s *score) String() string {
	return fmt.Sprintf("%.1f%% of %.0f bytes attributed, %.2f%% of that rightly", 100*s.covered/s.owned, s.owned, 100*s.right/s.given)
}

func (s *score) check(t *testing.T, what string) {
	t.Helper()
	worst := slices.SortedFunc(maps.Keys(s.mistakes), func(a, b string) int { return cmp.Compare(s.mistakes[b], s.mistakes[a]) })
	report := what + ": " + s.String()
	for _, mistake := range worst[:min(len(worst), 6)] {
		report += fmt.Sprintf("\n%10.0f bytes: %s", s.mistakes[mistake], mistake)
	}
	if t.Log(report); s.owned == 0 || s.covered < 0.85*s.owned || s.right < 0.98*s.given {
		t.Errorf("%s: want 85%% attributed, and 98%% of that rightly", what)
	}
}

// swiftModule names the module of an object file from its path alone.
func swiftModule(object string) string {
	if folder, _, ok := strings.Cut(object, ".build/Objects-normal/"); ok { // Xcode
		return strings.TrimSuffix(path.Base(folder), "_Module")
	}
	if folder, ok := strings.CutSuffix(path.Dir(object), ".build"); ok { // SwiftPM
		return strings.ReplaceAll(path.Base(folder), "-", "_")
	}
	if archive, _, ok := strings.Cut(object, ".a("); ok {
		name := strings.TrimPrefix(strings.TrimPrefix(path.Base(archive), "lib"), "swift")
		return cmp.Or(map[string]string{"Core": "Swift"}[name], name)
	}
	return "App"
}

// measureSwift compares what is inferred, with symbols and without, with the linker's record.
func measureSwift(t *testing.T, file string, linked objects) {
	whole := open(t, file)
	stripped := open(t, strip(t, whole))
	claims, table, exports := must(Code(stripped)), must(whole.Table()), must(stripped.Table())
	if kept := must(Code(whole)); len(kept) > 0 {
		t.Errorf("%d claims in a program that has its symbols", len(kept))
	}
	functions := must(whole.Functions())
	var named []Function
	index, swiftBalance := map[memory.Address]int{}, map[string]int{}
	for _, f := range functions {
		swiftBalance[linked.at(f.Address)]--
		for _, symbol := range table.StartingAt(f.Address) {
			if tree, err := new(demangle.Demangler).Parse(symbol.Name); err == nil && demangle.IsMangled(symbol.Name) {
				index[f.Address] = len(named)
				named = append(named, Function{names.OwnerOf(tree).Module, BindingOf(tree)})
				swiftBalance[linked.at(f.Address)] += 3
				break
			}
		}
	}
	emitters := Emitters(whole.Image, named)
	var withSymbols, without, declaring score
	for _, f := range functions {
		got, want := claimAt(claims, f.Address).Module, ""
		if object := linked.at(f.Address); swiftBalance[object] > 0 {
			want = swiftModule(object)
		}
		if i, ok := index[f.Address]; ok {
			withSymbols.add(f.Size, emitters[i], want)
			if hasSymbol(exports.StartingAt(f.Address)) {
				got = emitters[i]
			}
			declaring.add(f.Size, got, named[i].Module)
		}
		without.add(f.Size, got, want)
	}
	withSymbols.check(t, "with symbols")
	without.check(t, "stripped")
	t.Log("stripped, against the declaring module:", &declaring)
}

func measureHaskell(t *testing.T, file string, linked objects) (packages, modules score) {
	whole := open(t, file)
	claims := must(Code(open(t, strip(t, whole))))
	symbols := slices.DeleteFunc(slices.Clone(must(whole.Table()).Symbols), func(s program.Symbol) bool {
		_, ok := s.Haskell()
		return !ok || !s.Code || strings.Contains(linked.at(s.Address), "HSrts")
	})
	for _, f := range must(whole.Functions()) {
		got, want := claimAt(claims, f.Address), claim.Owner{}
		// An object file's name is not its module's, but a symbol in it has that.
		next := sort.Search(len(symbols), func(i int) bool { return symbols[i].Address >= f.Address })
		for _, symbol := range symbols[max(next-1, 0):min(next+1, len(symbols))] {
			if name, _ := symbol.Haskell(); linked.at(symbol.Address) == linked.at(f.Address) {
				want = claim.Owner{Package: name.Package(), Module: name.Module()}
			}
		}
		packages.add(f.Size, got.Package, want.Package)
		modules.add(f.Size, got.Module, want.Module)
	}
	return packages, modules
}
