package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// errMissing marks an error that comes from the machine's lack of something, not from a fault.
var errMissing = errors.New("is not installed")

// must ends the test if err is not nil, treating a lack as [Missing] does.
func must(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, errMissing) {
		Missing(t, "%v", err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// Tool returns the path of a program on PATH, such as swiftc, swift-demangle, llvm-nm or ghc.
// The real Haskell programs, pandoc and shellcheck, are found this way too.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := findTool(name)
	must(t, err)
	return path
}

// Output runs a program found as [Tool] finds it, and returns its standard output.
// The program has a TMPDIR of its own, which is removed when it ends.
func Output(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := run("", name, args...)
	must(t, err)
	return string(out)
}

func findTool(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", notInToolchain(name)
	}
	return path, nil
}

// run runs a tool in dir and returns its standard output. An error holds its standard error.
func run(dir, tool string, args ...string) ([]byte, error) {
	path, err := findTool(tool)
	if err != nil {
		return nil, err
	}
	// swiftc leaves a folder in TMPDIR on every run.
	scratch, err := os.MkdirTemp("", "bonnet-tool-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // The result is good either way.

	var stderr bytes.Buffer
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "TMPDIR="+scratch)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", tool, strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

func notInToolchain(name string) error {
	return fmt.Errorf("%s %w: on Debian, scripts/toolchain provides it", name, errMissing)
}
