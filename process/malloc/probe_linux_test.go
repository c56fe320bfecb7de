package malloc_test

import (
	"fmt"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/process/malloc"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestProbe(t *testing.T) {
	d := build(t)
	mi := func(v string) string {
		l := "/tmp/malloc/m" + v + "/lib"
		return build(t, "-w", "-Dmalloc=mi_malloc", "-Dfree=mi_free", "-Dcalloc=mi_calloc", "-Dmemalign=mi_memalign", "-Dmalloc_usable_size=mi_usable_size", "-L"+l, "-lmimalloc", "-Wl,-rpath,"+l)
	}
	for _, c := range [][2]string{{d, ""}, {d, "libjemalloc.so.2"}, {d, "libmimalloc.so.3"}, {d, "libtcmalloc_minimal.so.4"}, {"/tmp/malloc/blocks2.17", ""}, {"/tmp/malloc/blocks2.28", ""}, {d, "/tmp/malloc/j/lib/libjemalloc.so.2"}, {mi("3.1.5"), ""}, {mi("3.4.1"), ""}, {build(t, "-static", "-Wl,--whole-archive", "/tmp/malloc/deb/usr/lib/x86_64-linux-gnu/libjemalloc.a", "-Wl,--no-whole-archive", "-Dmallinfo2()=(struct mallinfo2){0}"[:0]+"-w", "-DNOINFO", "-lstdc++", "-lm", "-Wl,-z,muldefs"), ""}} {
		t.Run(filepath.Base(c[0])+c[1], func(t *testing.T) {
			p, l := run(t, c[0], c[1], "plain", 40000)
			h := malloc.Read(p)
			t.Log(h.Allocator, h.Evidence, h.Len(), len(h.Regions), h.Problems[:min(2, len(h.Problems))], p.Resident, malloc.Explain(p, h))
			if h.Len() > 0 {
				l.check(t, p, h)
			}
		})
	}
}
func TestProbeArm(t *testing.T) {
	s := testenv.AArch64Sysroot(t)
	d := build(t, "--target=aarch64-linux-gnu", "--sysroot="+s, "-fuse-ld=lld", "-static")
	cmd := exec.Command("sh", "-c", "ulimit -c unlimited; echo 0 > /proc/self/coredump_filter; exec qemu-aarch64 "+d+" plain 40000")
	cmd.Dir = t.TempDir()
	l := start(t, cmd)
	cmd.Process.Signal(syscall.SIGQUIT)
	cmd.Wait()
	_ = time.Second
	x, _ := filepath.Glob(cmd.Dir + "/*")
	t.Log(x, cmd.ProcessState)
	f, _ := filepath.Glob(cmd.Dir + "/qemu*")
	if len(f) == 0 {
		return
	}
	p, err := process.OpenCore(f[0], process.CoreOptions{Executable: d})
	if err != nil {
		t.Fatal(err)
	}
	h := malloc.Read(p)
	t.Log(h.Allocator, h.Len(), h.Problems, malloc.Explain(p, h))
	l.check(t, p, h)
}

func TestProbeBusy(t *testing.T) {
	for _, pre := range []string{"", "libjemalloc.so.2", "libmimalloc.so.3"} {
		for _, prog := range []string{"/tmp/malloc/busy", testenv.ToolchainFile(t, "sourcekit-lsp")} {
			cmd := exec.Command(prog)
			cmd.Env = []string{"LD_PRELOAD=" + pre, "HOME=/tmp/malloc"}
			cmd.StdinPipe()
			cmd.Start()
			time.Sleep(400 * time.Millisecond)
			n := 25
			if prog[1] != 't' {
				n = 1
			}
			out := ""
			for range n {
				p, err := process.Snapshot(cmd.Process.Pid, process.Options{})
				if err != nil {
					t.Log(err)
					break
				}
				t0 := time.Now()
				h := malloc.Read(p)
				out += fmt.Sprint(h.Len(), "/", len(h.Problems), " ")
				if n == 1 {
					t.Log(time.Since(t0), h.Allocator, h.Problems, p.Resident, malloc.Explain(p, h))
				}
				p.Close()
			}
			t.Log(pre, out)
			cmd.Process.Kill()
			cmd.Wait()
		}
	}
}
