package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/testenv"
)

// haskellCensus returns the whole census of a target, which must raise no warning.
func haskellCensus(target ...string) ([]heap.TypeRow, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("bonnet", append([]string{"heap", "census", "--json"}, target...)...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, &stderr)
	}
	var census heap.Census
	err = json.Unmarshal(out, &census)
	return census.Types, err
}

// checkCounts compares a census with what Counts.hs holds.
func checkCounts(t *testing.T, target ...string) {
	t.Helper()
	want := map[string]int{
		"InGlobal": 1001, "InStablePtr": 1002, "InArray": 1003, "InMVar": 1004, "InTVar": 1005, "InThunk": 1006,
		"InFunction": 1007, "InWeak": 1008, "Shuffled": 1009, "OnBlockedStack": 1010, "InHandler": 1011, "OnDeepStack": 10012,
	}
	rows, err := haskellCensus(target...)
	if err != nil {
		t.Errorf("census of %s: %v", target, err)
		return
	}
	got := map[string]int{}
	for _, row := range rows {
		if name, ours := strings.CutPrefix(row.Type, "Main."); ours && name != "Churn" {
			got[name] = row.Count
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("census of %s (-want +got):\n%s", target, diff)
	}
}

// checkRuntime counts a program at rest, in its core, and at random moments while it is busy.
func checkRuntime(t *testing.T, program, rtsFlags string, stops int) {
	env := []string{"GHCRTS=" + rtsFlags}
	idle := testenv.Start(t, program, env)
	checkCounts(t, "-p", strconv.Itoa(idle.PID))
	core := filepath.Join(t.TempDir(), "core")
	if out, err := exec.Command("bonnet", "heap", "save", "-p", strconv.Itoa(idle.PID), "-o", core).CombinedOutput(); err != nil {
		t.Fatalf("heap save: %v\n%s", err, out)
	}
	checkCounts(t, core)
	if core := idle.KernelCore(t); core != "" {
		checkCounts(t, core)
	}

	busy := testenv.Start(t, program, env, "busy")
	random := rand.New(rand.NewPCG(1, 2))
	for stop := 0; stop < stops && !t.Failed(); stop++ {
		time.Sleep(time.Duration(random.Int64N(int64(3 * time.Millisecond))))
		checkCounts(t, "-p", strconv.Itoa(busy.PID))
	}
}

func buildCounts(t *testing.T, ghc testenv.GHC, flags ...string) string {
	return testenv.BuildHaskell(t, testenv.Haskell{
		Sources: []string{"testdata/haskell/Counts.hs"}, GHC: ghc, Flags: append([]string{"-O", "-rtsopts"}, flags...), Strip: true,
	})
}

func TestHaskellCountsAreExact(t *testing.T) {
	checkRuntime(t, buildCounts(t, testenv.DefaultGHC, "-static", "-threaded"), "-N2", 5)
}

func TestHaskellCountsAreExactOnEveryRuntime(t *testing.T) {
	testenv.Slow(t)
	collectors := []struct{ name, flag string }{{"copying", ""}, {"compacting", "-c"}, {"non-moving", "-xn"}}
	for _, ghc := range testenv.GHCs() {
		for _, way := range []string{"-static", "-static -threaded", "-dynamic", "-dynamic -threaded"} {
			for _, collector := range collectors {
				t.Run(fmt.Sprintf("%s/%s/%s", ghc, strings.ReplaceAll(way, " ", "")[1:], collector.name), func(t *testing.T) {
					rtsFlags := collector.flag
					if strings.Contains(way, "-threaded") {
						rtsFlags += " -N2"
					}
					checkRuntime(t, buildCounts(t, ghc, strings.Fields(way)...), rtsFlags, 100)
				})
			}
		}
	}
}

// TestPandocCensusEqualsHeapProfile holds pandoc in a filter, with a document parsed. With -i0 the
// runtime profiles its heap at every collection, the last of which it makes on falling idle.
func TestPandocCensusEqualsHeapProfile(t *testing.T) {
	dir := t.TempDir()
	filter, profile := filepath.Join(dir, "hold.lua"), filepath.Join(dir, "pandoc")
	if err := os.WriteFile(filter, []byte(`function Pandoc() print("ready") io.stdout:flush() io.read() end`), 0o644); err != nil {
		t.Fatal(err)
	}
	document, err := filepath.Abs("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	pandoc := testenv.Start(t, testenv.Tool(t, "pandoc"), nil, document, "--lua-filter", filter,
		"+RTS", "-hT", "-i0", "-A64m", "-I0.05", "-po"+profile)

	// Nothing tells when the last collection is over, so a profile that differs may still be followed by another.
	var diff string
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); {
		time.Sleep(300 * time.Millisecond)
		want := constructorsInLastSample(t, profile+".hp")
		rows, err := haskellCensus("-p", strconv.Itoa(pandoc.PID))
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]int64{}
		for _, row := range rows {
			if row.Package != "" {
				got[row.Type] += row.Bytes
			}
		}
		if diff = cmp.Diff(want, got); diff == "" && len(want) > 50 {
			t.Logf("%d constructors agree", len(want))
			return
		}
	}
	t.Errorf("bytes by constructor (-profile +census):\n%s", diff)
}

// constructorsInLastSample reads a heap profile, whose constructors are written package:Module.Name.
func constructorsInLastSample(t *testing.T, path string) map[string]int64 {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	samples := strings.Split(string(text), "BEGIN_SAMPLE")
	sizes := map[string]int64{}
	for line := range strings.Lines(samples[len(samples)-1]) {
		var name string
		var size int64
		if _, err := fmt.Sscanf(line, "%s %d\n", &name, &size); err != nil {
			continue
		}
		if _, constructor, ok := strings.Cut(name, ":"); ok {
			sizes[constructor] += size
		}
	}
	return sizes
}
