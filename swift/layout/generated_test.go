package layout_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/swiftgen"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
)

func TestGeneratedTypes(t *testing.T) {
	checkBatches(t, testenv.LinuxAMD64, 1, 100)
	checkBatches(t, testenv.MacARM64, 1, 40)
}

func TestManyGeneratedTypes(t *testing.T) {
	testenv.Slow(t)
	checkBatches(t, testenv.LinuxAMD64, 9, 250)
	checkBatches(t, testenv.LinuxARM64, 1, 250)
	checkBatches(t, testenv.MacARM64, 2, 150)
	checkBatches(t, testenv.MacAMD64, 2, 150)
}

func checkBatches(t *testing.T, target testenv.Target, batches, types int) {
	for i := range batches {
		seed := uint64(1000*int(target) + types + i)
		t.Run(fmt.Sprintf("%s/%d", target, seed), func(t *testing.T) {
			t.Parallel()
			p := swiftgen.Generate(swiftgen.Options{Seed: seed, Types: types, Target: target})
			if target.MachO() {
				checkAgainstIR(t, p)
			} else {
				checkAgainstRuntime(t, p, target)
			}
		})
	}
}

// subject is a compiled program, as bonnet sees it.
type subject struct {
	*program.Layouts
	types map[string]*demangle.Node // those of the top level, by name
}

func open(t *testing.T, path string, search program.Search) subject {
	t.Helper()
	p, err := program.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := subject{p.Layouts(search), map[string]*demangle.Node{}}
	t.Cleanup(func() { _, _ = s.Close(), p.Close() })
	for _, c := range p.Swift().Types {
		s.types[c.Name] = c.Tree
	}
	return s
}

// figures are what the compiler and bonnet must agree on.
type figures struct {
	Size, Stride, Alignment     uint64
	ExtraInhabitants            uint32
	IsTrivial, IsBitwiseTakable bool
}

func figuresOf(l *layout.Layout) figures {
	return figures{l.Size, l.Stride(), l.Alignment, l.ExtraInhabitants, l.IsTrivial, l.IsBitwiseTakable}
}

// checkDerived fails unless the rules alone gave l. The compiler's stored figures
// would otherwise hide their mistakes.
func checkDerived(l *layout.Layout) error {
	if !l.IsKnown() || l.Partial != "" || l.Disagrees {
		return fmt.Errorf("%s is not wholly laid out: %s%s", l.Type, l.Unknown, l.Partial)
	}
	parts := slices.Clone(l.Fields)
	if l.Enum != nil {
		for _, c := range l.Enum.Cases {
			parts = append(parts, layout.Field{Layout: c.Payload})
		}
	}
	for _, part := range parts {
		if part.Layout != nil {
			if err := checkDerived(part.Layout); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkValue decodes data, down to its leaves, and compares it with what the source says.
func checkValue(l *layout.Layout, data []byte, want *swiftgen.Value, shared uint64) error {
	switch {
	case want.Case != "":
		i, ok := l.Case(data)
		if !ok || l.Enum.Cases[i].Name != want.Case {
			return fmt.Errorf("%x is case number %d (%t) of %s, want %s", data, i, ok, l.Type, want.Case)
		}
		pattern, _ := l.Pattern(i)
		for at, mask := range pattern.Mask {
			if data[at]&mask != pattern.Bits[at] {
				return fmt.Errorf("%x does not match %x, the pattern of %s.%s", data, pattern, l.Type, want.Case)
			}
		}
		if marked, ok := l.Case(pattern.Bits); len(want.Parts) == 0 && (!ok || marked != i) {
			return fmt.Errorf("%x, the pattern of %s.%s, is not that case", pattern, l.Type, want.Case)
		}
		if payload := l.Enum.Cases[i].Payload; payload != nil && !want.IsIndirect {
			return checkValue(payload, l.Payload(data, i), want.Parts[0], shared)
		}
	case want.Bytes != nil && !bytes.Equal(data, want.Bytes):
		return fmt.Errorf("%s is %x, want %x", l.Type, data, want.Bytes)
	case want.IsShared && binary.LittleEndian.Uint64(data) != shared:
		return fmt.Errorf("%s is %x, want the address %#x", l.Type, data, shared)
	case !want.IsIndirect:
		if len(want.Parts) > len(l.Fields) {
			return fmt.Errorf("%s has %d fields, want %d", l.Type, len(l.Fields), len(want.Parts))
		}
		for i, part := range want.Parts {
			f := l.Fields[i]
			if err := checkValue(f.Layout, data[f.Offset:][:f.Layout.Size], part, shared); err != nil {
				return err
			}
		}
	}
	return nil
}

// phantoms declares a struct with a field for each type, so that its name is in the metadata.
func phantoms(p *swiftgen.Program) string {
	var text strings.Builder
	text.WriteString("struct Phantoms {\n")
	for i, generated := range p.Types {
		name := generated.Name
		if generated.IsNoncopyable {
			name = "Void"
		}
		fmt.Fprintf(&text, "  let t%d: Phantom<%s>\n", i, name)
	}
	return text.String() + "}\n"
}
