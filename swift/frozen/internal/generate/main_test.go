package main

import (
	"os"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestTableIsCurrent(t *testing.T) {
	testenv.Tool(t, "swiftc")
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../stdlib.txt")
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Error("stdlib.txt is out of date: run scripts/toolchain go generate ./swift/frozen")
	}
}
