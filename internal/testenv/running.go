package testenv

import (
	"bufio"
	"bytes"
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Running is a program that a test has started. It is killed when the test ends.
type Running struct {
	PID   int
	Path  string
	Lines []string // what it printed before "ready"

	cmd      *exec.Cmd
	input    io.Writer
	output   *bufio.Reader
	emulated bool
}

// Start runs the program at path, as [Build] returns it, until it prints the line "ready" and
// flushes it. Its standard input stays open, so it can wait by reading. A LinuxARM64 program runs
// under qemu, where only [Running.Core] shows its memory. Each of env is NAME=VALUE.
func Start(t testing.TB, path string, env []string, args ...string) *Running {
	t.Helper()
	r := &Running{Path: path, emulated: needsEmulator(path)}
	command := append([]string{path}, args...)
	if r.emulated {
		command = append([]string{Tool(t, "qemu-aarch64"), "-L", AArch64Sysroot(t)}, command...)
	}
	// The shell lifts the limit on cores, and becomes the program.
	r.cmd = exec.Command("sh", append([]string{"-c", `ulimit -c "$(ulimit -Hc)"; exec "$@"`, "sh"}, command...)...)
	r.cmd.Dir, r.cmd.Stderr = t.TempDir(), os.Stderr
	r.cmd.Env = append(append(os.Environ(), "SWIFT_BACKTRACE=enable=no"), env...)
	input, err := r.cmd.StdinPipe()
	must(t, err)
	output, err := r.cmd.StdoutPipe()
	must(t, err)
	must(t, r.cmd.Start())
	t.Cleanup(r.Kill)
	r.PID, r.input, r.output = r.cmd.Process.Pid, input, bufio.NewReader(output)
	r.Lines = r.untilReady(t)
	return r
}

func needsEmulator(path string) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.Machine == elf.EM_AARCH64 && runtime.GOARCH != "arm64"
}

// Send gives the program a line, and returns what it prints before its next "ready".
func (r *Running) Send(t testing.TB, line string) []string {
	t.Helper()
	_, err := io.WriteString(r.input, line+"\n")
	must(t, err)
	return r.untilReady(t)
}

func (r *Running) untilReady(t testing.TB) (lines []string) {
	t.Helper()
	defer time.AfterFunc(2*time.Minute, func() { _ = r.cmd.Process.Kill() }).Stop()
	for {
		line, err := r.output.ReadString('\n')
		if err != nil {
			t.Fatalf("%s ended or hung before it printed \"ready\":\n%s", r.Path, strings.Join(append(lines, line), "\n"))
		}
		if line == "ready\n" {
			return lines
		}
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
}

// Kill ends the program, unless it has ended.
func (r *Running) Kill() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait() // it reports the signal
}

// Core returns the path of a core that gcore makes of the program, which runs on. Under qemu it
// is the core that qemu writes as the program dies, which opens with [AArch64Sysroot].
func (r *Running) Core(t testing.TB) string {
	t.Helper()
	if r.emulated {
		// Without this the kernel would dump all of qemu too.
		must(t, os.WriteFile("/proc/"+strconv.Itoa(r.PID)+"/coredump_filter", []byte("0"), 0))
		return r.abort(t, "qemu_*.core")
	}
	core, pid := filepath.Join(t.TempDir(), "core"), strconv.Itoa(r.PID)
	Output(t, "gdb", "-nx", "-batch", "--readnever", "-iex", "set auto-solib-add off", "-p", pid, "-ex", "gcore "+core)
	return core
}

// KernelCore ends the program, and returns the path of the core that the kernel writes. Where the
// machine sends cores elsewhere, which a test must not change, it returns "".
func (r *Running) KernelCore(t testing.TB) string {
	t.Helper()
	pattern, err := os.ReadFile("/proc/sys/kernel/core_pattern")
	if err != nil || !bytes.HasPrefix(pattern, []byte("core")) {
		t.Logf("left out the kernel's core, as kernel.core_pattern is %q", pattern)
		return ""
	}
	return r.abort(t, "core*")
}

func (r *Running) abort(t testing.TB, pattern string) string {
	t.Helper()
	must(t, r.cmd.Process.Signal(syscall.SIGTRAP)) // qemu keeps SIGABRT for itself
	_ = r.cmd.Wait()                               // it reports the signal
	cores, _ := filepath.Glob(filepath.Join(r.cmd.Dir, pattern))
	if len(cores) == 0 {
		Missing(t, "%s left no core; raise the hard limit of ulimit -c", r.Path)
	}
	return cores[0]
}
