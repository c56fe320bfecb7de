package layout_test

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/swiftgen"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A typeReport and a valueReport are the lines that testdata/report.swift prints.
type typeReport struct {
	figures
	Offsets      []uint64
	InstanceSize uint64
}

type valueReport struct {
	Bytes  []byte
	Raised []int // by a copy: the shared object's strong, unowned and weak counts
	Shared uint64
}

func reportingProgram(p *swiftgen.Program) testenv.Fixture {
	var main strings.Builder
	main.WriteString(phantoms(p) + "_ = firstWeak\n")
	for i, generated := range p.Types {
		fmt.Fprintf(&main, "func report%d() {\n  describe(%s.self, isClass: %t)\n", i, generated.Name, generated.IsClass)
		for _, v := range generated.Values {
			if generated.IsNoncopyable {
				fmt.Fprintf(&main, "  showNoncopyable(%s)\n", v.Source)
			} else {
				fmt.Fprintf(&main, "  show(%s)\n", v.Source)
			}
		}
		fmt.Fprintf(&main, "}\nreport%d()\n", i)
	}
	f := p.Fixture(main.String())
	f.Sources = []string{"testdata/report.swift"}
	return f
}

func checkAgainstRuntime(t *testing.T, p *swiftgen.Program, target testenv.Target) {
	f := reportingProgram(p)
	path := testenv.Build(t, f)
	command, search := []string{path}, program.Search{}
	if target == testenv.LinuxARM64 {
		search.Sysroot = testenv.AArch64Sysroot(t)
		command = []string{"qemu-aarch64", "-L", search.Sysroot, path}
		for _, library := range f.Libraries { // they are outside the sysroot
			library.Kind, library.Target = testenv.Library, target
			search.Folders = append(search.Folders, filepath.Dir(testenv.Build(t, library)))
		}
	}
	lines := json.NewDecoder(strings.NewReader(testenv.Output(t, command[0], command[1:]...)))
	read := func(report any) {
		if err := lines.Decode(report); err != nil {
			t.Fatal(err)
		}
	}

	s := open(t, path, search)
	names := s.Declaration(s.types["Phantoms"]).Nominal.Fields
	values, opaque := 0, 0
	for i, generated := range p.Types {
		name := metadata.Arguments(names[i].Type)[0]
		if generated.IsNoncopyable {
			name = s.types[generated.Name]
		}
		l, want := s.Of(name), typeReport{}
		read(&want)
		seen := make([]valueReport, len(generated.Values))
		for j := range seen {
			read(&seen[j])
		}
		if generated.HoldsNoncopyable {
			// There are only the compiler's stored figures to go on, if any.
			if opaque++; l.IsKnown() && (l.Partial == "" || figuresOf(l) != want.figures) {
				t.Errorf("%s: got %+v (%s), want %+v in part", generated.Name, figuresOf(l), l.Partial, want.figures)
			}
			continue
		}
		err := checkType(s, l, want)
		for j, v := range generated.Values {
			if values++; err == nil {
				err = cmp.Or(checkValue(l, seen[j].Bytes, v, seen[j].Shared), checkReferences(l, v, seen[j]))
			}
		}
		if err != nil {
			t.Errorf("%s: %v", generated.Name, err)
		}
	}
	t.Logf("%d types and %d values, and %d types that the file does not describe, in %s", len(p.Types)-opaque, values, opaque, path)
}

func checkType(s subject, l *layout.Layout, want typeReport) error {
	if err := checkDerived(l); err != nil {
		return err
	}
	if got := figuresOf(l); got != want.figures {
		return fmt.Errorf("got %+v, want %+v", got, want.figures)
	}
	fields := l.Fields
	if want.InstanceSize > 0 {
		instance := s.Instance(l.Type)
		if err := checkDerived(instance); err != nil {
			return err
		}
		if instance.Size != want.InstanceSize {
			return fmt.Errorf("an instance has %d bytes, want %d", instance.Size, want.InstanceSize)
		}
		fields = slices.DeleteFunc(slices.Clone(instance.Fields), func(f layout.Field) bool { return f.Owner == nil })
	} else if l.Kind != layout.Struct && l.Kind != layout.Tuple {
		return nil
	}
	if len(fields) != len(want.Offsets) {
		return fmt.Errorf("got %d fields, want %d", len(fields), len(want.Offsets))
	}
	for i, f := range fields {
		// The compiler and the runtime disagree on where an empty field is.
		if f.Layout.Size > 0 && f.Offset != want.Offsets[i] {
			return fmt.Errorf("%s is at %d, want %d", f.Name, f.Offset, want.Offsets[i])
		}
	}
	return nil
}

func checkReferences(l *layout.Layout, v *swiftgen.Value, seen valueReport) error {
	all, raised := 0, make([]int, 3)
	for held := range l.References(seen.Bytes) {
		all++
		switch address := binary.LittleEndian.Uint64(held.Bytes); {
		case held.Layout.Ownership == layout.Strong && address == seen.Shared:
			raised[0]++
		case held.Layout.Ownership == layout.Unowned && address == seen.Shared:
			raised[1]++
		case held.Layout.Ownership == layout.Weak && address != 0:
			raised[2]++
		}
	}
	if all != v.References || all > l.Retains {
		return fmt.Errorf("%s has %d references of at most %d, want %d", v.Source, all, l.Retains, v.References)
	}
	if len(seen.Raised) > 0 && !slices.Equal(raised, seen.Raised) {
		return fmt.Errorf("%s has %d strong, unowned and weak references to one object, want %d", v.Source, raised, seen.Raised)
	}
	return nil
}
