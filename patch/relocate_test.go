package patch

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

var entriesFixture = testenv.Fixture{Sources: []string{"testdata/entries.c"}}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openModule(t *testing.T, path string) *process.Module {
	img := must(image.Open(path, image.Options{}))(t)
	t.Cleanup(func() { _ = img.Close() })
	return &process.Module{Image: img}
}

// entriesOf returns the functions whose names have a prefix.
func entriesOf(t *testing.T, m *process.Module, prefix string) (entries []Entry, names []string) {
	for _, s := range must(m.Image.Symbols())(t) {
		if s.Code && strings.HasPrefix(s.Name, prefix) {
			entries, names = append(entries, Entry{Module: m, Address: m.Bias + s.Address, Size: s.Size}), append(names, s.Name)
		}
	}
	return entries, names
}

func TestUnsafeEntriesAreRefused(t *testing.T) {
	entries, names := entriesOf(t, openModule(t, testenv.Build(t, entriesFixture)), "refused_")
	want := map[string]string{
		"refused_return": "a call returns into", "refused_stack_call": "through the stack", "refused_entered": "a branch leads into",
		"refused_label": "another symbol", "refused_after_return": "reached from elsewhere",
	}
	results := make([]Installed, len(entries))
	for _, s := range must(survey(entries, results))(t) {
		_, _, results[s.index].Refusal = s.relocate(s.address + pageSize)
	}
	for i, name := range names {
		if got := fmt.Sprint(results[i].Refusal); !strings.Contains(got, want[name]) || len(names) != len(want) {
			t.Errorf("%s, of %d: the refusal is %q, want %q", name, len(names), got, want[name])
		}
	}
}

// TestRelocationAgreesWithLLVM puts entries beside their copies in one object, and has
// llvm-objdump say that both do the same to the same addresses.
func TestRelocationAgreesWithLLVM(t *testing.T) {
	type pair struct {
		*site
		name   string
		places map[memory.Address]memory.Address
	}
	var pairs []pair
	var source strings.Builder
	var end memory.Address
	emit := func(text []byte) {
		fmt.Fprintf(&source, `"at%d: .byte %s\n"`+"\n", end, strings.ReplaceAll(strings.Trim(fmt.Sprint(text), "[]"), " ", ","))
		end += memory.Address(len(text))
	}
	seen := map[string]bool{}
	for _, file := range [][2]string{{testenv.Build(t, entriesFixture), "moved_"}, {testenv.ToolchainFile(t, "libswiftCore.so"), ""}} {
		entries, names := entriesOf(t, openModule(t, file[0]), file[1])
		for i, e := range entries {
			s, err := newSite(e)
			if err != nil || seen[string(s.text)] {
				continue
			}
			seen[string(s.text)] = true
			last := s.displaced[len(s.displaced)-1].Next() - s.address
			s.address, s.displaced = end, code.Append(nil, image.AMD64, s.text[:last], end)
			moved, places, err := s.relocate(end + last)
			if err != nil {
				t.Fatalf("%s: %v", names[i], err)
			}
			emit(s.text[:last])
			emit(moved)
			pairs = append(pairs, pair{s, names[i], places})
		}
	}
	object := testenv.Build(t, testenv.Fixture{Text: map[string]string{"pairs.c": "__asm__(" + source.String() + ");"}, Kind: testenv.Object})
	listing := disassemble(t, object)
	for _, p := range pairs {
		for _, in := range p.displaced {
			want, got := listing[in.Address], listing[p.places[in.Address]]
			if to, ok := p.places[in.Target]; ok && p.whole && in.IsDirect() {
				want.operands = fmt.Sprintf("%#x", uint64(to))
			}
			switch {
			case want.mnemonic == "call" && got.mnemonic == "push":
				want.mnemonic, got = "jmp", listing[got.next]
			case want.mnemonic == "jrcxz":
				got.operands = listing[listing[got.next].next].operands
			}
			if got.mnemonic != want.mnemonic || got.operands != want.operands || want.mnemonic == "" {
				t.Errorf("%s: got %v, want %v", p.name, got, want)
			}
		}
	}
	if len(pairs) < 500 {
		t.Errorf("only %d entries were compared", len(pairs))
	}
	t.Logf("%d different entries", len(pairs))
}

type line struct {
	mnemonic, operands string
	next               memory.Address
}

// disassemble returns each instruction, with absolute addresses in its operands.
func disassemble(t *testing.T, object string) map[memory.Address]line {
	instruction := regexp.MustCompile(`(?m)^ *([0-9a-f]+): ([0-9a-f ]+?) *\t(\S+)\t?([^#<\n]*)(?:# (0x\w+))?`)
	relative := regexp.MustCompile(`rip[^\]]*`)
	listing := map[memory.Address]line{}
	for _, m := range instruction.FindAllStringSubmatch(testenv.Output(t, "llvm-objdump", "-d", "-z", "-Mintel", object), -1) {
		at := memory.Address(must(strconv.ParseUint(m[1], 16, 64))(t))
		listing[at] = line{m[3], strings.TrimSpace(relative.ReplaceAllString(m[4], m[5])), at.Add(int64(len(strings.Fields(m[2]))))}
	}
	return listing
}
