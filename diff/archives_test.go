package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
)

// staticKit builds the module Kit as an archive, with an object for each source file.
func staticKit(t *testing.T, sourcesAndFlags ...string) (objects []*program.Program) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "libKit.a")
	testenv.Output(t, "swiftc", append(sourcesAndFlags, "-emit-library", "-static", "-module-name", "Kit", "-o", path)...)
	c, err := container.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	for _, m := range c.All() {
		p, err := program.OpenMember(m)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = p.Close() })
		objects = append(objects, p)
	}
	return objects
}

func diffArchives(t *testing.T, older, newer []*program.Program) *diff.Report {
	t.Helper()
	r, err := diff.Archives(older, newer, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// changesTo lists the changes of some aspects in order, with ! after a break.
func changesTo(r *diff.Report, aspects ...diff.Aspect) (lines []string) {
	for _, c := range r.Changes {
		if slices.Contains(aspects, c.Aspect) {
			lines = append(lines, fmt.Sprint(c.Subject, " ", c.Kind, map[bool]string{true: "!"}[c.Breaks]))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestArchivesAreComparedAsWholes(t *testing.T) {
	build := func(texts ...string) []*program.Program {
		dir, args := t.TempDir(), []string{"-O"}
		for i, text := range texts {
			path := filepath.Join(dir, fmt.Sprint("part", i, ".swift"))
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			args = append(args, path)
		}
		return staticKit(t, args...)
	}
	const (
		outer = "public struct Outer { public var inner: Inner; public var last: Int }\n"
		moved = "public class Moved {}\nextension Outer { public func make() -> Moved { Moved() } }\n"
		user  = "public func type() -> Any.Type { Outer.self }\n" // Alone, it makes an object with no record.
	)
	older := build(outer+moved+user, "public struct Inner { var a: Int }\npublic func gone() {}", "")
	newer := build(outer, "public struct Inner { var a, b: Int }\n"+moved, user)
	r := diffArchives(t, older, newer)

	want := []string{
		"Kit.Inner size_grew!", "Kit.Inner.b added", "Kit.Inner.init(a:) removed", "Kit.Inner.init(a:b:) added",
		"Kit.Outer field_moved!", "Kit.Outer size_grew!", "Kit.gone() export_removed!", "Kit.gone() removed",
	}
	if got := changesTo(r, diff.ABI, diff.Layout, diff.Cost, diff.Declaration); !slices.Equal(got, want) {
		t.Errorf("the changes are %q, want %q", got, want)
	}
	if info, err := os.Stat(r.New); err != nil || info.Size() != r.Totals[0].New {
		t.Errorf("the size %d is not that of %s (%v)", r.Totals[0].New, r.New, err)
	}
	if _, err := diff.Archives(slices.Concat(older, newer), newer, diff.Options{}); err == nil {
		t.Error("the objects of two archives were taken for one")
	}
}

func TestArchivesDifferAsTheirLinkedLibrariesDo(t *testing.T) {
	testenv.Slow(t)
	var sources []string
	for _, name := range []string{"Kit.swift", "Other.swift"} {
		path, err := filepath.Abs(filepath.Join("testdata/shapes", name))
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, path)
	}
	for _, oldFlags := range [][]string{nil, {"-enable-library-evolution"}} {
		newFlags := slices.Concat(oldFlags, []string{"-DNEW"})
		linked := func(flags []string) testenv.Fixture {
			return testenv.Fixture{Sources: sources, Module: "Kit", Kind: testenv.Library, Flags: flags}
		}
		static := diffArchives(t, staticKit(t, slices.Concat(sources, oldFlags)...), staticKit(t, slices.Concat(sources, newFlags)...))
		got := changesTo(static, diff.ABI, diff.Layout, diff.Declaration)
		// The linker drops this, as nothing calls it.
		got = slices.DeleteFunc(got, func(line string) bool { return strings.HasPrefix(line, "Kit.Internal.init(") })
		want := changesTo(diffFixtures(t, linked(oldFlags), linked(newFlags)), diff.ABI, diff.Layout, diff.Declaration)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("with %q, the archives differ in\n%q, and the libraries in\n%q", oldFlags, got, want)
		}
	}
}
