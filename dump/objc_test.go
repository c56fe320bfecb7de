package dump_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/memory"
)

func shapesFixture() testenv.Fixture {
	return testenv.Fixture{Sources: []string{"testdata/shapes.m"}, Target: testenv.MacARM64, Kind: testenv.Library}
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// checkCompiles gives clang the whole text of a report and, if asked, each of its
// headers by itself.
func checkCompiles(t *testing.T, r *dump.Report, split bool) {
	t.Helper()
	dir := t.TempDir()
	args := []string{"-fsyntax-only", "-target", "arm64-apple-macos13", "-fobjc-arc", "-w", "-x", "objective-c"}
	args = append(args, writeFile(t, filepath.Join(dir, "whole"), text(t, r)))
	for _, file := range render.DumpFiles(r, render.DumpOptions{}) {
		var out strings.Builder
		if err := render.Text(&out, file.Write); err != nil {
			t.Fatal(err)
		}
		if split {
			args = append(args, writeFile(t, filepath.Join(dir, filepath.Base(file.Path)), out.String()))
		}
	}
	testenv.Output(t, "clang", args...)
}

func TestObjCReadsAsItsSource(t *testing.T) {
	fixture := shapesFixture()
	r := declarations(t, testenv.Build(t, fixture), dump.Options{})
	checkExpectedLines(t, text(t, r), fixture.Sources[0], "//=")
	checkCompiles(t, r, true)

	for name, change := range map[string]func(*testenv.Fixture){
		"stripped":       func(f *testenv.Fixture) { f.Strip = true },
		"classic binds":  func(f *testenv.Fixture) { f.ClassicBinds = true },
		"relative lists": func(f *testenv.Fixture) { f.LinkFlags = []string{"-objc_relative_method_lists"} },
	} {
		variant := fixture
		change(&variant)
		if got := text(t, declarations(t, testenv.Build(t, variant), dump.Options{})); got != text(t, r) {
			t.Errorf("%s reads differently:\n%s", name, got)
		}
	}
	checkCompiles(t, declarations(t, testenv.Build(t, fixture), dump.Options{Type: regexp.MustCompile("Circle")}), true)
}

func TestObjCNamesAreThoseThatStrippingRemoved(t *testing.T) {
	fixture := shapesFixture()
	symbols, err := opened.Program(t, testenv.Build(t, fixture)).Image.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	fixture.Strip = true
	recovered, err := opened.Program(t, testenv.Build(t, fixture)).Recovered()
	if err != nil || len(recovered) == 0 {
		t.Fatalf("%d names, %v", len(recovered), err)
	}
	names := map[memory.Address]string{}
	for _, s := range recovered {
		names[s.Address] = s.String()
	}
	for _, s := range symbols {
		if s.Code && strings.HasSuffix(s.Name, "]") && names[s.Address] != s.Name {
			t.Errorf("%s is recovered as %q", s.Name, names[s.Address])
		}
	}
}

func TestSwiftThatObjCSeesAppearsOnce(t *testing.T) {
	for marker, strip := range map[string]bool{"//+": false, "//-": true} {
		t.Run(fmt.Sprintf("strip=%t", strip), func(t *testing.T) {
			const source = "testdata/bridged.swift"
			p := opened.Program(t, testenv.Build(t, testenv.Fixture{Sources: []string{source}, Target: testenv.MacARM64, Strip: strip}))
			r := declarationsOf(t, p, dump.Options{})
			checkExpectedLines(t, text(t, r), source, "//=", marker)
			checkParses(t, text(t, r))
			if r.Headers != nil || len(r.ObjCClasses) != 1 || *r.ObjCClasses[0].SwiftName != "App.View" {
				t.Errorf("headers %v, classes %v", r.Headers, r.ObjCClasses)
			}
			checkCompiles(t, declarationsOf(t, p, dump.Options{Language: dump.ObjectiveC}), true)
		})
	}
}

func TestCorpusHeadersAreWholeAndCompile(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		t.Run(entry.Name, func(t *testing.T) {
			r := declarations(t, entry.Path, dump.Options{Language: dump.ObjectiveC})
			if len(r.ObjCClasses) != entry.ObjCClasses {
				t.Errorf("%d classes, want %d", len(r.ObjCClasses), entry.ObjCClasses)
			}
			checkCompiles(t, r, false)
		})
	}
}
