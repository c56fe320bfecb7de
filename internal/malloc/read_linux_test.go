package malloc_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/malloc"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/process"
)

// A ledger is what testdata/blocks.c says of itself.
type ledger struct {
	*testenv.Running
	entries memory.Address // three words each: the block, its usable size, whether it was freed
	count   int
	system  uint64 // what mallinfo2 says glibc took from the kernel
}

func build(t testing.TB, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "blocks")
	testenv.Output(t, "clang", append(flags, "-s", "-pthread", "-o", program, "testdata/blocks.c")...)
	return program
}

func start(t testing.TB, program, preload, mode string, count int) ledger {
	t.Helper()
	l := ledger{Running: testenv.Start(t, program, []string{"LD_PRELOAD=" + preload}, mode, strconv.Itoa(count))}
	if _, err := fmt.Sscan(l.Lines[0], &l.entries, &l.count, &l.system); err != nil {
		t.Fatal(err)
	}
	return l
}

func run(t testing.TB, program, preload, mode string, count int) (*process.Process, ledger) {
	t.Helper()
	l := start(t, program, preload, mode, count)
	p, err := process.Snapshot(l.PID, process.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p, l
}

// check compares every allocation that the program made with what was read.
func (l ledger) check(t *testing.T, p *process.Process, h *malloc.Heap) {
	t.Helper()
	live := 0
	for i := range int64(l.count) {
		var entry [3]uint64
		for j := range entry {
			entry[j], _ = memory.Uint64(p, l.entries.Add((3*i+int64(j))*memory.WordSize))
		}
		addr, usable, freed := memory.Address(entry[0]), entry[1], entry[2] != 0
		block, found := h.BlockAt(addr)
		if freed {
			if region, _ := h.RegionAt(addr); found || region.Understood && !h.IsFree(addr) {
				t.Fatalf("entry %d: %v was freed, but is in %v of %v", i, addr, block, region)
			}
			continue
		}
		live++
		padded := h.Allocator == "mimalloc" && i%int64(l.count/4) < 4 // it aligns inside a larger block
		if !found || block.Start != addr && !padded || block.Size-uint64(addr-block.Start) != usable || h.IsFree(addr) {
			t.Fatalf("entry %d: %d bytes at %v are read as %v; problems: %q", i, usable, addr, block, h.Problems)
		}
	}
	const ownBlocks = 20 // of the C library and the allocator
	if extra := h.Len() - live; extra > ownBlocks {
		t.Errorf("%d blocks besides the program's %d", extra, live)
	}
}

func checkAccount(t *testing.T, p *process.Process, h *malloc.Heap) *malloc.Account {
	t.Helper()
	a := malloc.Explain(p, h)
	var sum uint64
	for _, row := range a.Rows {
		sum += row.Bytes
	}
	if sum != a.Total || a.Bytes(malloc.Stacks) == 0 || a.Bytes(malloc.BlocksInUse) > h.InUse || a.Bytes(malloc.HeldFree) > h.Free {
		t.Errorf("the account is %+v, of %d bytes in use and %d free", a, h.InUse, h.Free)
	}
	if a.Resident && (a.Total < p.Resident || a.Total > p.Resident+p.Resident/20) {
		t.Errorf("the account is %+v, but the kernel says %d", a, p.Resident)
	}
	return a
}

func TestGlibc(t *testing.T) {
	dynamic := build(t)
	for _, test := range []struct{ name, program, mode, problem string }{
		{"dynamic", dynamic, "plain", ""},
		{"static", build(t, "-static"), "plain", ""},
		{"several heaps an arena", dynamic, "heaps", ""},
		{"non-contiguous", dynamic, "nobrk", ""},
		{"foreign sbrk", dynamic, "sbrk", "sbrk"},
		{"circular cache", dynamic, "cycle", "circular"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p, l := run(t, test.program, "", test.mode, 40000)
			h := malloc.Read(p)
			problems := strings.Join(h.Problems, "\n")
			if h.Allocator != "glibc" || (problems == "") != (test.problem == "") || !strings.Contains(problems, test.problem) {
				t.Fatalf("allocator %q, with problems %q", h.Allocator, problems)
			}
			checkAccount(t, p, h)
			if test.mode == "cycle" {
				return
			}
			l.check(t, p, h)
			var size uint64
			for _, region := range h.Regions {
				size += uint64(region.End - region.Start)
			}
			if test.problem == "" && size != l.system {
				t.Errorf("the regions hold %d bytes, but mallinfo2 says %d", size, l.system)
			}
		})
	}
}

func TestReplacements(t *testing.T) {
	program := build(t)
	for allocator, library := range map[string]string{
		"jemalloc": "libjemalloc.so.2", "mimalloc": "libmimalloc.so.3", "tcmalloc": "libtcmalloc_minimal.so.4",
	} {
		t.Run(allocator, func(t *testing.T) {
			if testenv.Output(t, "clang", "-print-file-name="+library) == library+"\n" {
				testenv.Missing(t, "%s is not installed; run the tests with scripts/test", library)
			}
			p, l := run(t, program, library, "plain", 40000)
			h := malloc.Read(p)
			if h.Allocator != allocator {
				t.Fatalf("read as %q", h.Allocator)
			}
			a := checkAccount(t, p, h)
			if allocator == "tcmalloc" {
				if h.Len() > 0 || len(h.Problems) > 0 || len(a.Notes) == 0 || a.Bytes(malloc.NotToldApart) == 0 {
					t.Errorf("%d blocks, problems %q, account %+v", h.Len(), h.Problems, a)
				}
				return
			}
			l.check(t, p, h)
			if len(h.Problems) > 0 {
				t.Error(h.Problems)
			}
		})
	}
}

func TestCores(t *testing.T) {
	arm64 := build(t, "--target=aarch64-linux-gnu", "--sysroot="+testenv.AArch64Sysroot(t), "-fuse-ld=lld", "-static")
	for name, program := range map[string]string{"gcore": build(t), "arm64": arm64} {
		t.Run(name, func(t *testing.T) {
			l := start(t, program, "", "plain", 40000)
			p, err := process.OpenCore(l.Core(t), process.CoreOptions{Executable: program})
			if err != nil {
				t.Fatal(err)
			}
			defer p.Close()
			h := malloc.Read(p)
			l.check(t, p, h)
			if a := checkAccount(t, p, h); a.Resident || len(a.Notes) == 0 {
				t.Errorf("a core's account is %+v", a)
			}
		})
	}
}

func TestSplit(t *testing.T) {
	p, _ := run(t, build(t), "", "plain", 40000)
	h := malloc.Read(p)
	whole, a := malloc.Explain(p, h), malloc.Explain(p, h)
	a.Split(malloc.BlocksInUse, 1000, "objects", "others")
	if a.Total != whole.Total || a.Bytes("objects") != 1000 || a.Bytes("others") != whole.Bytes(malloc.BlocksInUse)-1000 {
		t.Errorf("%+v became %+v", whole, a)
	}
}

func BenchmarkRead(b *testing.B) {
	program := build(b)
	for _, preload := range []string{"", "libjemalloc.so.2", "libmimalloc.so.3"} {
		for _, count := range []int{2e6, 2e7} {
			b.Run(fmt.Sprint(preload, "/", count), func(b *testing.B) {
				p, _ := run(b, program, preload, "plain", count)
				b.ReportAllocs()
				for b.Loop() {
					malloc.Read(p)
				}
			})
		}
	}
}

// TestLargeHeaps spans several heaps of an arena, and several leaves of jemalloc's tree.
func TestLargeHeaps(t *testing.T) {
	testenv.Slow(t)
	program := build(t)
	for _, preload := range []string{"", "libjemalloc.so.2", "libmimalloc.so.3"} {
		t.Run(preload, func(t *testing.T) {
			p, l := run(t, program, preload, "plain", 8e6)
			l.check(t, p, malloc.Read(p))
		})
	}
}
