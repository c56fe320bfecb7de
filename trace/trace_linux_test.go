package trace_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/trace"
)

func counted() testenv.Fixture {
	return testenv.Fixture{Sources: []string{"testdata/counted.swift", "testdata/support.c", "testdata/Bridging.h"}, Optimize: true}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func run(t *testing.T, opts trace.Options, cmd *exec.Cmd) *trace.Report {
	t.Helper()
	s := must(patch.Launch(cmd))(t)
	defer func() {
		_ = cmd.Process.Kill()
		_ = s.Close()
		if err := cmd.Wait(); err != nil && !slices.Contains(cmd.Args, "crash") {
			t.Errorf("the program failed: %v", err)
		}
	}()
	tracer := must(trace.Start(s, opts))(t)
	defer tracer.Close()
	if err := s.Wait(context.Background()); err != nil {
		t.Fatal(err)
	}
	return must(tracer.Report())(t)
}

func countsOf(r *trace.Report, name string) trace.Counts {
	for _, row := range r.Types {
		if row.Type == name {
			return row.Counts
		}
	}
	return trace.Counts{}
}

// expectChurned checks the counts of n objects that went through the fixture's churn.
func expectChurned(t *testing.T, r *trace.Report, name string, n int64) {
	t.Helper()
	if got, want := countsOf(r, name), (trace.Counts{Allocations: n, Bytes: 24 * n, Retains: 3 * n, Releases: 4 * n}); got != want {
		t.Errorf("%s: got %+v, want %+v", name, got, want)
	}
}

func expectSite(t *testing.T, r *trace.Report, function, typeName string, want int64) {
	t.Helper()
	var got int64
	for _, site := range r.Sites {
		if strings.Contains(site.Function, function) && strings.Contains(site.Type, typeName) {
			got += site.Allocations
		}
	}
	if got != want {
		t.Errorf("%s made %d of %s, want %d; the first sites are %+v", function, got, typeName, want, r.Sites[:min(len(r.Sites), 8)])
	}
}

func TestCountsAreExact(t *testing.T) {
	plugin := testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/plugin.swift"}, Module: "Plugin", Kind: testenv.Library})
	r := run(t, trace.Options{}, exec.Command(testenv.Build(t, counted()), "nodes", "library", "threads", "fork", plugin, "async", "crash"))
	expectChurned(t, r, "App.Node", 1070+1+2*100_000)
	expectChurned(t, r, "App.Threaded", 200_000)
	expectChurned(t, r, "App.Awaited", 800)
	expectSite(t, r, "App.makeArrays", "ArrayStorage<App.Element>", 200)
	expectSite(t, r, "App.makeStrings", "StringStorage", 300)
	expectSite(t, r, "App.makeOne", "App.Forked<App.InChild>", 30)
	expectSite(t, r, "App.makeOne", "App.Forked<App.InParent>", 20)
	expectSite(t, r, "App.copyBoxes", "(box of App.Large)", 50)
	expectSite(t, r, "Plugin.plugin", "Plugin.Loaded", 40)
	if len(r.Problems) > 0 {
		t.Error(r.Problems)
	}
}

func TestOnly(t *testing.T) {
	r := run(t, trace.Options{Only: regexp.MustCompile(`App\.chosen`)}, exec.Command(testenv.Build(t, counted()), "nodes", "library", "threads"))
	expectChurned(t, r, "App.Node", 70)
	if len(r.Types) != 1 || len(r.Problems) > 0 {
		t.Errorf("got %+v, with problems %q", r.Types, r.Problems)
	}
}

func TestStacksReachTheProfile(t *testing.T) {
	r := run(t, trace.Options{Stacks: true}, exec.Command(testenv.Build(t, counted()), "nodes", "library"))
	expectSite(t, r, "App.makeStrings", "StringStorage", 300)
	var written bytes.Buffer
	if err := r.WriteProfile(&written); err != nil {
		t.Fatal(err)
	}
	var all, chosen int64
	for _, s := range must(profile.Parse(&written))(t).Sample {
		all += s.Value[0]
		if len(s.Location) > 2 && s.Label[trace.TypeLabel][0] == "App.Node" && strings.HasPrefix(s.Location[1].Line[0].Function.Name, "App.chosen") {
			chosen += s.Value[0]
		}
	}
	if all != r.Total.Allocations || chosen != 70 {
		t.Errorf("the profile has %d allocations of %d, and %d of 70 under App.chosen", all, r.Total.Allocations, chosen)
	}
}

func TestWalkSurvivesBadStacks(t *testing.T) {
	r := run(t, trace.Options{Stacks: true}, exec.Command(testenv.Build(t, counted()), "garbage"))
	expectSite(t, r, "App.makeStrings", "StringStorage", 100)
}

func TestFullTableKeepsTheTotals(t *testing.T) {
	path := testenv.Build(t, counted())
	whole := run(t, trace.Options{}, exec.Command(path, "nodes", "library"))
	full := run(t, trace.Options{Capacity: 3}, exec.Command(path, "nodes", "library"))
	if full.Total != whole.Total || full.Overflow.Allocations == 0 || len(full.Problems) != 1 {
		t.Errorf("got %+v with problems %q, want %+v", full.Total, full.Problems, whole.Total)
	}
}

func TestAttach(t *testing.T) {
	program := testenv.Start(t, testenv.Build(t, counted()), nil, "nodes", "wait", "threads", "wait", "threads", "wait")
	s := must(patch.Attach(program.PID))(t)
	defer s.Close()
	tracer := must(trace.Start(s, trace.Options{}))(t)
	defer tracer.Close()
	program.Send(t, "")
	if err := s.Restore(); err != nil {
		t.Fatal(err)
	}
	program.Send(t, "")
	r := must(tracer.Report())(t)
	expectChurned(t, r, "App.Threaded", 200_000)
	expectChurned(t, r, "App.Node", 0)
}

func TestStaticRuntime(t *testing.T) {
	testenv.Slow(t)
	fixture := counted()
	fixture.StaticStdlib = true
	whole := testenv.Build(t, fixture)
	fixture.Strip = true
	stripped := testenv.Build(t, fixture)
	for path, opts := range map[string]trace.Options{whole: {}, stripped: {DebugFile: whole}} {
		r := run(t, opts, exec.Command(path, "nodes", "library"))
		expectChurned(t, r, "App.Node", 1070)
		expectSite(t, r, "App.makeStrings", "StringStorage", 300)
	}
	s := must(patch.Attach(testenv.Start(t, stripped, nil, "wait").PID))(t)
	defer s.Close()
	if _, err := trace.Start(s, trace.Options{}); err == nil || !strings.Contains(err.Error(), "symbols stripped") {
		t.Errorf("got %v, want a refusal", err)
	}
}

// expectTotalsOfHooks counts in both ways in one run, as no two runs are quite alike.
func expectTotalsOfHooks(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	folder := t.TempDir()
	hooks, counts := filepath.Join(folder, "hooks.so"), filepath.Join(folder, "counts")
	testenv.Output(t, "clang", "-shared", "-fPIC", "-Wl,-z,initfirst", "-o", hooks, "testdata/hooks.c")
	var want trace.Counts
	if err := os.WriteFile(counts, make([]byte, binary.Size(want)), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd.Env = append(os.Environ(), "LD_PRELOAD="+hooks, "COUNTS="+counts)
	r := run(t, trace.Options{}, cmd)
	must(binary.Decode(must(os.ReadFile(counts))(t), binary.LittleEndian, &want))(t)
	t.Logf("the hooks counted %+v", want)
	if r.Total != want || want.Allocations == 0 || len(r.Problems) > 0 {
		t.Errorf("got %+v with problems %q, want %+v", r.Total, r.Problems, want)
	}
}

func TestTotalsEqualTheRuntimesHooks(t *testing.T) {
	expectTotalsOfHooks(t, exec.Command(testenv.Build(t, counted()), "library", "threads", "fork", "async"))
}

func TestTotalsOfARealProgram(t *testing.T) {
	testenv.Slow(t)
	expectTotalsOfHooks(t, exec.Command(testenv.ToolchainFile(t, "swift-package"), "--version"))
}
