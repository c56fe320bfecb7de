package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
)

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(page), reference(commandTree())); diff != "" {
		t.Errorf("docs/commands.md is out of date; run \"go generate ./internal/cmd/gendocs\" (-page +help):\n%s", diff)
	}
}

func TestEveryFlagHasAManPage(t *testing.T) {
	folder, root := t.TempDir(), commandTree()
	if err := writeRelease(folder, root, edition{"1.2.3", "2001-02-03"}); err != nil {
		t.Fatal(err)
	}
	for _, cmd := range commands(root) {
		page, err := os.ReadFile(filepath.Join(folder, "man", pageName(cmd)+".1"))
		if err != nil {
			t.Fatal(err)
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if listed := strings.Contains(string(page), roff("--"+f.Name)+`\fR`); listed == f.Hidden {
				t.Errorf("%s --%s: listed is %t, and so is hidden", cmd.CommandPath(), f.Name, listed)
			}
		})
	}
}

func TestEscapes(t *testing.T) {
	if got, want := roff(`.build -r '^é\b'`), `\&.build \-r \(aq\(ha\[u00E9]\eb\(aq`; got != want {
		t.Errorf("roff has %s, want %s", got, want)
	}
	if got, want := markdownProse("Box<T> or `a_b` | *"), "Box\\<T> or `a_b` \\| \\*"; got != want {
		t.Errorf("Markdown has %s, want %s", got, want)
	}
}
