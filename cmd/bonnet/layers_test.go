package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

//go:generate go test -run TestLintRulesFollowTheLayers -update
var update = flag.Bool("update", false, "rewrite the layers' rules in .golangci.yml")

const module = "github.com/bonnet/bonnet/"

type layer struct {
	name     string
	packages []string
}

// layers reads the table in docs/architecture.md, from the top down.
func layers(t *testing.T) (table []layer) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range regexp.MustCompile("(?m)^\\| ([^|]+) \\| `(.*)` \\|").FindAllStringSubmatch(string(page), -1) {
		table = append(table, layer{strings.ToLower(row[1]), strings.Split(row[2], "`, `")})
	}
	return table
}

func TestEveryPackageHasALayer(t *testing.T) {
	var listed, linked []string
	for _, l := range layers(t) {
		listed = append(listed, l.packages...)
	}
	for path := range strings.FieldsSeq(testenv.Output(t, "go", "list", "-deps", ".")) {
		if name, ours := strings.CutPrefix(path, module); ours {
			linked = append(linked, name)
		}
	}
	slices.Sort(listed)
	slices.Sort(linked)
	if !slices.Equal(listed, linked) {
		t.Errorf("docs/architecture.md lists\n%v\nbut the command is made of\n%v", listed, linked)
	}
}

// rulesFor returns depguard's rules: one for each layer, which those below may not import.
func rulesFor(table []layer) string {
	var rules strings.Builder
	for i, l := range table[:len(table)-1] {
		var below []string
		for _, lower := range table[i+1:] {
			below = append(below, lower.packages...)
		}
		fmt.Fprintf(&rules, "        below-%s:\n", strings.ReplaceAll(l.name, " ", "-"))
		fmt.Fprintf(&rules, "          files: [\"${base-path}/{%s}/*.go\", \"!$test\"]\n          deny:\n", strings.Join(below, ","))
		for _, name := range l.packages {
			fmt.Fprintf(&rules, "            - { pkg: %s%s$, desc: it is in a higher layer }\n", module, name)
		}
	}
	return rules.String()
}

func TestLintRulesFollowTheLayers(t *testing.T) {
	const path, opening, closing = "../../.golangci.yml", "by go generate ./cmd/bonnet.\n", "        # End of the layers."
	config, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(config), opening)
	rules, after, found := strings.Cut(rest, closing)
	switch want := rulesFor(layers(t)); {
	case !found:
		t.Error("the lint rules have no section for the layers")
	case *update:
		if err := os.WriteFile(path, []byte(before+opening+want+closing+after), 0o644); err != nil {
			t.Error(err)
		}
	case rules != want:
		t.Error("the lint rules do not follow the table of layers: run go generate ./cmd/bonnet")
	}
}
