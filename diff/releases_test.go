package diff_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/internal/testenv"
)

const expo = "ExpoModulesCore-release"

func TestRealBuildsEqualThemselves(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		t.Run(entry.Name, func(t *testing.T) {
			if entry.Name != expo && entry.Name != "macos-trash" {
				testenv.Slow(t)
			}
			if r := diffFiles(t, entry.Path, entry.Path); len(r.Changes) > 0 {
				t.Errorf("%d changes, such as %+v", len(r.Changes), r.Changes[0])
			}
		})
	}
}

// TestRealReleases checks the changes from expo-modules-core 58.0.0 to 58.0.7
// against their interfaces, their sources and llvm-nm.
func TestRealReleases(t *testing.T) {
	older, newer := testenv.EarlierRelease(t, expo), testenv.CorpusFile(t, expo)
	r := diffFiles(t, older, newer)
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}

	// A type inside a new one is not reported again, and so is left out here.
	publicTypes := func(binary string, known []string) (names []string) {
		text := read(filepath.Dir(binary), "Modules/ExpoModulesCore.swiftmodule/arm64-apple-ios.swiftinterface")
		declaration := regexp.MustCompile(`^( *).*(?:public|open) (?:class|struct|enum|protocol) ([A-Z]\w+)`)
		end := "" // Of the new type that is being passed over.
		for line := range strings.Lines(text) {
			if m := declaration.FindStringSubmatch(line); end == "" && m != nil {
				if names = append(names, m[2]); known != nil && !slices.Contains(known, m[2]) {
					end = m[1] + "}\n"
				}
			} else if extended, ok := strings.CutPrefix(line, "extension ExpoModulesCore."); ok && known != nil &&
				!strings.ContainsAny(extended, ".:") && !slices.Contains(known, strings.TrimSuffix(extended, " {\n")) {
				end = "}\n"
			} else if line == end {
				end = ""
			}
		}
		return names
	}
	were, added := publicTypes(older, nil), 0
	for _, name := range publicTypes(newer, were) {
		reported := slices.ContainsFunc(r.Changes, func(c diff.Change) bool {
			return c.Aspect == diff.Declaration && c.Kind == "added" && strings.HasSuffix(c.Subject, "."+name) && !strings.Contains(c.Subject, ":")
		})
		if isNew := !slices.Contains(were, name); isNew != reported {
			t.Errorf("%s: new in the interface %t, reported as added %t", name, isNew, reported)
		} else if isNew {
			added++
		}
	}
	if added == 0 {
		t.Error("the interfaces declare the same types")
	}

	exports := func(binary string) []string {
		return strings.Fields(testenv.Output(t, "llvm-nm", "--defined-only", "--extern-only", "--just-symbol-name", binary))
	}
	kept := exports(newer)
	lost := slices.DeleteFunc(exports(older), func(name string) bool { return slices.Contains(kept, name) })
	if !slices.ContainsFunc(lost, func(name string) bool { return strings.Contains(name, "8Children") }) {
		t.Errorf("llvm-nm finds these exports lost, and not Children: %q", lost)
	}
	if c := changeTo(t, r, diff.ABI, "ExpoModulesCore.ExpoSwiftUIView.Children()"); !c.Breaks {
		t.Errorf("a lost export: %+v", c)
	}

	cast := changeTo(t, r, diff.Cost, "ExpoModulesCore.ExpoSwiftUI.HostingView.init(viewType:")
	if !cast.Regression || cast.Source == nil {
		t.Fatalf("a new cast: %+v", cast)
	}
	source := read(testenv.CorpusNamed(t, expo).PackageDir, "ios/Core/Views/SwiftUI", filepath.Base(cast.Source.File))
	if line := strings.Split(source, "\n")[cast.Source.Line-1]; !strings.Contains(line, "as? HostingViewAware") {
		t.Errorf("the new cast is put at %q", line)
	}
}
