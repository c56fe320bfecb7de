package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestCommittedStubsAreCurrent(t *testing.T) {
	clang := testenv.Tool(t, "clang")
	shallow, _ := filepath.Glob("../../*/" + sourcePattern)
	deep, _ := filepath.Glob("../../*/*/" + sourcePattern)
	if len(shallow) == 0 {
		t.Fatal("no stub was found")
	}
	for _, source := range append(shallow, deep...) {
		want, err := generate(clang, source)
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		if got, _ := os.ReadFile(outputOf(source)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run scripts/toolchain go generate on its package", outputOf(source))
		}
	}
}
