package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Target is a platform that a [Fixture] is built for.
type Target int

// The targets. Only a program for LinuxAMD64 runs as it is; see [AArch64Sysroot].
const (
	LinuxAMD64 Target = iota
	LinuxARM64
	MacARM64
	MacAMD64
	MacUniversal // a fat file of MacAMD64 and MacARM64
)

// macOSVersion is the deployment target: the first with chained fixups by default on both processors.
const macOSVersion = "13.0"

var targets = [...]struct{ name, arch, triple string }{
	LinuxAMD64:   {"linux-x86_64", "x86_64", "x86_64-pc-linux-gnu"},
	LinuxARM64:   {"linux-arm64", "aarch64", "aarch64-unknown-linux-gnu"},
	MacARM64:     {"macos-arm64", "arm64", "arm64-apple-macos" + macOSVersion},
	MacAMD64:     {"macos-x86_64", "x86_64", "x86_64-apple-macos" + macOSVersion},
	MacUniversal: {name: "macos-universal"},
}

// ThinTargets returns each target that has one architecture.
func ThinTargets() []Target {
	return []Target{LinuxAMD64, LinuxARM64, MacARM64, MacAMD64}
}

// String returns a name that suits a subtest.
func (t Target) String() string { return targets[t].name }

// MachO reports whether the target's files are Mach-O. The others are ELF.
func (t Target) MachO() bool { return t >= MacARM64 }

// AArch64Sysroot returns the folder with the libraries that a [LinuxARM64]
// program loads. The program runs under qemu-aarch64 -L with that folder.
func AArch64Sysroot(t testing.TB) string {
	t.Helper()
	dir, err := aarch64Sysroot()
	must(t, err)
	return dir
}

func aarch64Sysroot() (string, error) {
	dir := os.Getenv("BONNET_AARCH64_SYSROOT")
	if dir == "" {
		return "", notInToolchain("Swift for aarch64 (BONNET_AARCH64_SYSROOT)")
	}
	return dir, nil
}

// targetFlags is what makes each compiler build for a target.
type targetFlags struct{ swift, clang []string }

func (t Target) flags() (targetFlags, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return targetFlags{}, fmt.Errorf("Swift for x86-64 Linux, which builds the fixtures, %w", errMissing)
	}
	triple := words("-target", targets[t].triple)
	switch t {
	case LinuxAMD64:
		return targetFlags{triple, triple}, nil
	case LinuxARM64:
		sysroot, err := aarch64Sysroot()
		resources := filepath.Join(sysroot, "usr/libexec/swift/lib/swift")
		return targetFlags{
			swift: append(words("-sdk", sysroot, "-resource-dir", resources, "-use-ld=lld"), triple...),
			clang: append(words("--sysroot", sysroot), triple...),
		}, err
	default:
		sdk, err := macSDK(t)
		include := filepath.Join(sdk, "include")
		return targetFlags{
			swift: append(words("-resource-dir", sdk, "-I", include,
				"-Xfrontend", "-disable-implicit-string-processing-module-import",
				"-Xfrontend", "-disable-objc-attr-requires-foundation-module"), triple...),
			clang: append(words("-I", include, "-nostdlibinc", "-fobjc-arc"), triple...),
		}, err
	}
}
