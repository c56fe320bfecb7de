package dump_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/testenv"
)

var (
	typeLine = regexp.MustCompile(
		`^ *(?:[@\w][^ ]* )*?(class|struct|enum|actor|protocol|extension) ([\w.]+)(<[^>]*>)?(?: : (.*?))?(?: where .*)? \{$`)
	functionLine = regexp.MustCompile(`^ *((?:[@\w][^ ]* )*?)func (\w+)(?:<[^(]*>)?\((.*)$`)
	propertyLine = regexp.MustCompile(`^ *((?:[@\w][^ ]* )*?)(var|let) (\w+): `)
	caseLine     = regexp.MustCompile("^ *(?:indirect )?case `?(\\w+)")
)

// TestAgreesWithSwiftInterface checks that the dump of an Apple-built framework
// has what the compiler wrote in that framework's .swiftinterface.
func TestAgreesWithSwiftInterface(t *testing.T) {
	path := testenv.CorpusFile(t, "ExpoModulesCore-release")
	declared, err := os.ReadFile(filepath.Join(filepath.Dir(path),
		"Modules/ExpoModulesCore.swiftmodule/arm64-apple-ios.swiftinterface"))
	if err != nil {
		t.Fatal(err)
	}
	r := declarations(t, path, dump.Options{})
	byName := map[string][]*dump.Declaration{}
	for _, d := range slices.Concat(r.Types, r.Protocols, r.Extensions) {
		byName[d.Name] = append(byName[d.Name], d)
	}

	// The interface indents by two spaces a level. A level that is no type, such
	// as an inlinable body, has no name.
	var scopes []string
	checked := map[string]int{}
	for line := range strings.SplitSeq(string(declared), "\n") {
		depth := (len(line) - len(strings.TrimLeft(line, " "))) / 2
		if strings.HasPrefix(line, "#") || depth > len(scopes) {
			continue
		}
		scopes = scopes[:depth]
		owner := "ExpoModulesCore"
		if depth > 0 {
			owner = scopes[depth-1]
		}
		if m := typeLine.FindStringSubmatch(line); m != nil && owner != "" {
			name := m[2]
			if m[1] != "extension" {
				name = owner + "." + name
				checked["types"]++
				checkType(t, byName, m[1], name, m[3], m[4])
			}
			scopes = append(scopes, name)
			continue
		}
		scopes = append(scopes, "")
		// Objective-C's types go by other names, and its protocols have no Swift record.
		if found := byName[owner]; found != nil && !strings.Contains(line, "@_alwaysEmitIntoClient") {
			checked[checkMember(t, found, line)]++
		}
	}
	delete(checked, "")
	t.Logf("checked %v", checked)
	if checked["types"] < 100 || checked["functions"] < 200 || checked["properties"] < 100 || checked["cases"] < 20 {
		t.Errorf("too little of the interface was understood: %v", checked)
	}
}

func checkType(t *testing.T, byName map[string][]*dump.Declaration, kind, name, params, inherits string) {
	t.Helper()
	found := byName[name]
	if len(found) == 0 || found[0].Kind != kind {
		if kind != "protocol" && kind != "enum" { // @objc ones leave no Swift record
			t.Errorf("no %s %s", kind, name)
		}
		return
	}
	d := found[0]
	head, _, _ := strings.Cut(d.Source, ":")
	if kind != "protocol" && (strings.Contains(head, "<") != (params != "") || strings.Count(head, ",") != strings.Count(params, ",")) {
		t.Errorf("%q has other generic parameters than %s", d.Source, params)
	}
	// The interface may name a superclass by a typealias, which leaves no trace.
	first := strings.FieldsFunc(inherits+",?", func(r rune) bool { return r == ',' || r == '<' })[0]
	if base, _, _ := strings.Cut(d.Superclass, "<"); byName[first] != nil && byName[first][0].Kind == dump.Class && base != first {
		t.Errorf("%q does not inherit from %s", d.Source, inherits)
	}
	if strings.Contains(d.Source, "unknown") {
		t.Errorf("%q is incomplete", d.Source)
	}
}

// checkMember checks a line that declares a member, and returns what kind it was.
func checkMember(t *testing.T, owner []*dump.Declaration, line string) string {
	t.Helper()
	sources := map[string][]string{}
	for _, d := range owner {
		for _, f := range d.Fields {
			name := strings.TrimPrefix(f.Name, "$__lazy_storage_$_")
			sources[name] = append(sources[name], f.Source)
		}
		for _, m := range d.Members {
			name, _, _ := strings.Cut(m.Name, "(")
			sources[name] = append(sources[name], m.Source)
		}
	}
	// want checks that some member of that name has those of words that the line has.
	want := func(name string, words ...string) {
		t.Helper()
		if !slices.ContainsFunc(sources[name], func(source string) bool {
			return !slices.ContainsFunc(words, func(word string) bool {
				return strings.Contains(line, word) && !strings.Contains(source, word)
			})
		}) {
			t.Errorf("%s: %s\nis not among %q", owner[0].Name, strings.TrimSpace(line), sources[name])
		}
	}
	// What overrides Objective-C has no slot that says so.
	override := "override "
	if strings.Contains(line, "@objc") {
		override = "@objc"
	}
	if m := functionLine.FindStringSubmatch(line); m != nil {
		want(m[2], "static ", " async", " throws", "inout ", override)
		return "functions"
	}
	if m := propertyLine.FindStringSubmatch(line); m != nil {
		want(m[3], "static ", "weak ", "unowned ", override)
		return "properties"
	}
	if m := caseLine.FindStringSubmatch(line); m != nil && len(owner[0].Fields) > 0 {
		want(m[1], "indirect ", "(")
		return "cases"
	}
	return ""
}
