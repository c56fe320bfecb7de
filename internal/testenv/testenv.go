// Package testenv gives tests what lies outside the repository: the real
// compilers, the Swift project's demangler vectors, a corpus of Apple-built
// programs, and binaries built from a test's own source.
//
// Whatever is missing fails the test when CI is set. Elsewhere it skips the
// test, and scripts/test ends by listing each such test with its reason.
package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// SlowReason is the message with which [Slow] leaves a test out.
const SlowReason = "slow: run scripts/test --slow"

// Slow leaves the test to the second test command, scripts/test --slow.
func Slow(t testing.TB) {
	t.Helper()
	if !slowWanted() {
		t.Skip(SlowReason)
	}
}

func slowWanted() bool { return os.Getenv("BONNET_SLOW") != "" }

// Missing ends a test that lacks something it needs: with a failure when CI is
// set, and otherwise with a skip. The message says what is missing and how to get it.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Vectors returns the folder that holds the Swift project's demangler vectors.
func Vectors(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("BONNET_SWIFT_VECTORS")
	if dir == "" {
		Missing(t, "BONNET_SWIFT_VECTORS is not set: point it at test/Demangle/Inputs in a checkout of Swift")
	}
	if _, err := os.Stat(filepath.Join(dir, "manglings.txt")); err != nil {
		t.Fatalf("BONNET_SWIFT_VECTORS does not name the vectors' folder: %v", err)
	}
	return dir
}

// cachePath names an entry of bonnet's folder in the user's cache.
func cachePath(elem ...string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding the cache folder: %w", err)
	}
	return filepath.Join(append([]string{dir, "bonnet"}, elem...)...), nil
}
