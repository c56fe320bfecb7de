package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

const module = "github.com/bonnet/bonnet/"

// TestImportsPointDown holds every package of the command to the table of layers
// in docs/architecture.md.
func TestImportsPointDown(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	layerOf := map[string]int{}
	for layer, row := range regexp.MustCompile("(?m)^\\| [^|]+ \\| `(.*)` \\|").FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(row[1], "`, `") {
			layerOf[module+name] = layer
		}
	}
	listing := testenv.Output(t, "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".")
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		if !strings.HasPrefix(paths[0], module) {
			continue
		}
		layer, listed := layerOf[paths[0]]
		if !listed {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if other, ok := layerOf[imported]; ok && other < layer {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}
