//go:build linux

package process_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

func build(t testing.TB, target testenv.Target, linkFlags ...string) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/target.c"}, Target: target, LinkFlags: linkFlags})
}

func native(t testing.TB) string {
	return build(t, testenv.LinuxAMD64, "--build-id=0x1111111111111111")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// opened closes p when the test ends.
func opened(t *testing.T) func(*process.Process, error) *process.Process {
	return func(p *process.Process, err error) *process.Process {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = p.Close() })
		return p
	}
}

func addressOf(r *testenv.Running, name string) memory.Address {
	for _, line := range r.Lines {
		if text, ok := strings.CutPrefix(line, name+" "); ok {
			return memory.Address(must(strconv.ParseUint(text, 0, 64)))
		}
	}
	panic("the program printed no " + name)
}

func write(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// movable returns a copy of the program, with an awkward name.
func movable(t *testing.T) string { return write(t, "mon café", must(os.ReadFile(native(t)))) }

func save(t *testing.T, p *process.Process) string {
	var data bytes.Buffer
	if err := p.Save(&data); err != nil {
		t.Fatal(err)
	}
	return write(t, "saved.core", data.Bytes())
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %q, want one with %q", err, part)
		}
	}
}

// checkPlanted compares p with what the program said of itself.
func checkPlanted(t *testing.T, p *process.Process, r *testenv.Running) {
	t.Helper()
	if problems := p.Problems(); len(problems) > 0 || p.PID != r.PID {
		t.Errorf("process %d has the problems %v, want process %d and none", p.PID, problems, r.PID)
	}
	for _, name := range []string{"constant", "global", "local", "stack", "block", "sparse page", "sealed page", "shared page"} {
		if text, err := memory.CString(p, addressOf(r, name)); text != "a "+name {
			t.Errorf("the %s reads %q, %v", name, text, err)
		}
	}
	if got, err := p.Pointer(addressOf(r, "relocated")); got.Address != addressOf(r, "constant") {
		t.Errorf("the relocated pointer is %v, %v", got, err)
	}
	if _, err := p.View(8); !errors.As(err, new(*memory.UnmappedError)) {
		t.Errorf("address 8 gives %v", err)
	}
	for name, want := range map[string]bool{"global": true, "block": true, "stack": true, "sparse page": true, "untouched": false, "constant": false} {
		found := false
		for start, data := range p.Runs() {
			found = found || uint64(addressOf(r, name)-start) < uint64(len(data))
		}
		if found != want {
			t.Errorf("the %s is in a run: %v", name, found)
		}
	}
	if word, err := memory.Uint64(p, addressOf(r, "untouched")); word != 0 || err != nil {
		t.Errorf("an untouched page reads %d, %v", word, err)
	}
	if m := p.ModuleAt(addressOf(r, "global")); m != p.Modules[0] || !strings.HasSuffix(m.Path, r.Path) {
		t.Errorf("the global is in %+v", m)
	}
	inFile := addressOf(r, "global") - p.Modules[0].Bias
	if got := p.Place(addressOf(r, "global")); got != inFile.String()+" in "+filepath.Base(r.Path) {
		t.Errorf("the global's place is %s", got)
	}
	if m := p.ModuleAt(addressOf(r, "puts")); m == nil || !strings.Contains(m.Path, "libc.so") {
		t.Errorf("puts is in %+v", m)
	}
	if len(p.Threads) != 2 {
		t.Fatalf("there are %d threads, want 2", len(p.Threads))
	}
	for _, thread := range p.Threads {
		if m := p.MappingAt(thread.PC); m == nil || !m.Execute {
			t.Errorf("thread %d runs in %+v", thread.ID, m)
		}
		if thread.ID == r.PID && addressOf(r, "stack")-thread.SP > 1<<16 {
			t.Errorf("the main thread's stack is at %s", thread.SP)
		}
	}
}
