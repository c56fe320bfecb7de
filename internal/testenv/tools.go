package testenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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
func Output(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := run("", name, args...)
	must(t, err)
	return string(out)
}

// ToolchainFile returns the path of a real Swift binary that ships with the compiler: a program
// (sourcekit-lsp, swift-package, swift-format, docc) or a library (libswiftCore.so, libFoundation.so).
func ToolchainFile(t testing.TB, name string) string {
	t.Helper()
	path, err := FindToolchainFile(name)
	must(t, err)
	return path
}

// FindToolchainFile is [ToolchainFile] for callers that are not tests.
func FindToolchainFile(name string) (string, error) {
	swift, err := swiftToolchain()
	if err != nil {
		return "", err
	}
	for _, dir := range []string{"../../bin", "linux", "host", ".."} {
		if path := filepath.Join(swift.resources, dir, name); exists(path) {
			return filepath.EvalSymlinks(path)
		}
	}
	return "", notInToolchain(name)
}

// ToolchainLibraries returns the paths of all the Swift runtime's shared libraries.
func ToolchainLibraries(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(ToolchainFile(t, "libswiftCore.so")), "*.so"))
	must(t, err)
	return paths
}

// toolchain describes the swiftc on PATH.
type toolchain struct {
	version   string
	resources string // lib/swift, which holds the modules and the runtime
}

var swiftToolchain = sync.OnceValues(func() (toolchain, error) {
	out, err := run("", "swiftc", "-print-target-info")
	if err != nil {
		return toolchain{}, err
	}
	var info struct {
		CompilerVersion string
		Paths           struct{ RuntimeResourcePath string }
	}
	if err := json.Unmarshal(out, &info); err != nil {
		return toolchain{}, fmt.Errorf("reading swiftc -print-target-info: %w", err)
	}
	return toolchain{info.CompilerVersion, info.Paths.RuntimeResourcePath}, nil
})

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
	var stderr bytes.Buffer
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", tool, strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

func notInToolchain(name string) error {
	return fmt.Errorf("%s %w: on Debian, scripts/toolchain provides it", name, errMissing)
}
