//go:build linux

package process_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
)

func TestCoresOfGcoreAndTheKernel(t *testing.T) {
	r := testenv.Start(t, movable(t), nil)
	for _, core := range []string{r.Core(t), r.KernelCore(t)} {
		if core != "" {
			p := opened(t)(process.OpenCore(core, process.CoreOptions{}))
			checkPlanted(t, p, r)
			checkPlanted(t, opened(t)(process.OpenCore(save(t, p), process.CoreOptions{})), r)
		}
	}
}

func TestCoreOfQemu(t *testing.T) {
	r := testenv.Start(t, build(t, testenv.LinuxARM64), nil)
	core, opts := r.Core(t), process.CoreOptions{Sysroot: testenv.AArch64Sysroot(t)}
	p := opened(t)(process.OpenCore(core, opts))
	checkPlanted(t, p, r)
	checkPlanted(t, opened(t)(process.OpenCore(save(t, p), process.CoreOptions{})), r)

	opts.Executable = native(t)
	_, err := process.OpenCore(core, opts)
	wantError(t, err, "not ELF for arm64")
}

func TestCoreOfQemuWithSwift(t *testing.T) {
	testenv.Slow(t)
	r := testenv.Start(t, testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/objects.swift"}, Target: testenv.LinuxARM64, Optimize: true}), nil)
	p := opened(t)(process.OpenCore(r.Core(t), process.CoreOptions{Sysroot: testenv.AArch64Sysroot(t)}))
	found := slices.ContainsFunc(p.Modules, func(m *process.Module) bool { return m.Image.InstallName == "libswiftCore.so" })
	if !found || len(p.Problems()) > 0 {
		t.Errorf("the runtime was found: %v; the problems are %v", found, p.Problems())
	}
}

func TestSavedCoreOpensAloneAndInGDB(t *testing.T) {
	r := testenv.Start(t, movable(t), nil)
	live := opened(t)(process.Snapshot(r.PID, process.Options{}))
	core := save(t, live)
	shown := testenv.Output(t, "gdb", "-nx", "-batch", r.Path, core, "-ex", "x/s &global", "-ex", "thread apply all bt")
	for _, want := range []string{`"a global"`, " main ()", " idle ()"} {
		if !strings.Contains(shown, want) {
			t.Errorf("gdb does not show %s:\n%s", want, shown)
		}
	}
	_ = os.Remove(r.Path)
	p := opened(t)(process.OpenCore(core, process.CoreOptions{}))
	checkPlanted(t, p, r)
	if got, want := fmt.Sprint(p.Resident, p.Mappings, p.Threads), fmt.Sprint(live.Resident, live.Mappings, live.Threads); got != want {
		t.Errorf("saved as %s, want %s", got, want)
	}
}

func TestUnusableCoresSayWhy(t *testing.T) {
	r := testenv.Start(t, movable(t), nil)
	core := r.Core(t)
	open := func(core, executable string) error {
		p, err := process.OpenCore(core, process.CoreOptions{Executable: executable})
		if err != nil {
			return err
		}
		defer p.Close()
		return errors.Join(p.Problems()...)
	}
	cut := func(core string) string {
		data := must(os.ReadFile(core))
		return write(t, "cut", data[:len(data)-len(data)/50])
	}
	wantError(t, open(cut(core), ""), "cut short", "ulimit")
	wantError(t, open(cut(save(t, opened(t)(process.OpenCore(core, process.CoreOptions{})))), ""), "cut short")
	wantError(t, open(r.Path, ""), "not a core")
	wantError(t, open(write(t, "core.zst", []byte("\x28\xb5\x2f\xfd")), ""), "compressed")
	wantError(t, open(core, build(t, testenv.LinuxAMD64, "--build-id=0x2222222222222222")), "2222222222222222", "1111111111111111", "--exe")

	if kernel := r.KernelCore(t); kernel != "" {
		wantError(t, open(cut(kernel), ""), "cut short", "objects are missing")
	}
	filtered := testenv.Start(t, native(t), nil)
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/coredump_filter", filtered.PID), []byte("0x10"), 0)
	wantError(t, open(filtered.Core(t), ""), "coredump_filter")

	root := t.TempDir()
	moved := filepath.Join(root, r.Path)
	_ = os.MkdirAll(filepath.Dir(moved), 0o700)
	_ = os.Rename(r.Path, moved)
	wantError(t, open(core, ""), "does not exist", "--exe")
	for _, opts := range []process.CoreOptions{{Executable: moved}, {Sysroot: root}} {
		checkPlanted(t, opened(t)(process.OpenCore(core, opts)), r)
	}
}

func TestMissingLibraryIsAProblem(t *testing.T) {
	library := write(t, "libextra.so", must(os.ReadFile("/usr/lib/x86_64-linux-gnu/libdl.so.2")))
	core := testenv.Start(t, native(t), []string{"LD_PRELOAD=" + library}).Core(t)
	_ = os.Remove(library)
	p := opened(t)(process.OpenCore(core, process.CoreOptions{}))
	wantError(t, errors.Join(p.Problems()...), "libextra.so", "--sysroot")
	p = opened(t)(process.OpenCore(save(t, p), process.CoreOptions{}))
	wantError(t, errors.Join(p.Problems()...), "when the core was saved", "libextra.so")
}

func FuzzCore(f *testing.F) {
	f.Add(process.TinyCore())
	path := filepath.Join(f.TempDir(), "core")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		p, err := process.OpenCore(path, process.CoreOptions{})
		if err != nil {
			return
		}
		defer p.Close()
		for start, run := range p.Runs() {
			if view, err := p.View(start); len(view) < len(run) {
				t.Errorf("the run at %s cannot be viewed: %v", start, err)
			}
		}
		if err := p.Save(io.Discard); err != nil {
			t.Error(err)
		}
	})
}
