package compiler_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/swift/compiler"
)

func ExampleDefinitions() {
	const ir = "declare void @g()\ndefine void @\"$s3App1fyyF\"() {\n  call void @g()\n}\n"
	for _, definition := range compiler.Definitions(ir) {
		fmt.Println(definition.Name)
	}
	// Output: $s3App1fyyF
}

func TestListingKeepsWhatMatches(t *testing.T) {
	testenv.Tool(t, "swiftc")
	source := compiler.Source{Path: "../../examples/dispatch.swift"}
	for stage, want := range map[compiler.Stage]string{compiler.SIL: "class_method", compiler.IR: "call swiftcc double %"} {
		listing, err := source.List(t.Context(), stage, regexp.MustCompile(`App\.measureShape`))
		if err != nil {
			t.Fatal(err)
		}
		text := listing.Text
		if !strings.Contains(text, want) || !strings.Contains(text, "App.measureShape(App.Shape)") || strings.Contains(text, "Square") {
			t.Errorf("the %s is\n%s", stage, text)
		}
	}
}

func TestCancellingLeavesNothing(t *testing.T) {
	// The real compiler might finish first.
	script := fmt.Sprintf("#!%s\n: >\"$TMPDIR/draft\"\nexec %s 60\n", testenv.Tool(t, "sh"), testenv.Tool(t, "sleep"))
	bin, folder := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(bin, "swiftc"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("TMPDIR", folder)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := compiler.Source{Path: "../../examples/shop.swift"}.Image(ctx, image.Options{})
	if left, _ := os.ReadDir(folder); !errors.Is(err, context.DeadlineExceeded) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
