package testenv

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
)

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
