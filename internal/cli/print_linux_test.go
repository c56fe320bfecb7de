package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

var valuesFixture = testenv.Fixture{Sources: []string{"../../inspect/testdata/values.swift"}}

// expectRun runs bonnet, and checks its status and that its output matches a pattern.
func expectRun(t *testing.T, args []string, status int, want string) {
	t.Helper()
	cmd := exec.Command("bonnet", args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(want).Match(out) {
		t.Errorf("%s: %v, with\n%s\nwant status %d and %s", args, err, out, status, want)
	}
}

func checkPrint(t *testing.T, target ...string) {
	t.Helper()
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"card.owner.scores[2]", 0, `Int = 30\n$`},
		{"ann", 0, `(?s)App\.Person at 0x\w+  \(strong 2, unowned 1, weak 1\).*"Bob".*<cycle>`},
		{"native --json", 0, `"type":"Swift\.String".*"value":"(ab){20}".*"storage":"native".*"children":\[\]`},
		{"many --length 2", 0, `(?s)\[1\]: Int = 1\n.*998`},
		{`ages["Bob"]`, 0, `= 41\n`},
		{"anything", 0, `(?s)"two".*Swift\.Int.*spades.*"x"`},
		{"blobs[1]", 0, `= 0102ff`},
		{"failure.code", 0, `= 404\n`},
		{"counter", 0, `(?s)actor.*= 7\n`},
		{"--type Animal .name", 0, `"Rex"  \(small`},
		{"pet --raw", 0, `\(metadata\) +App\.Dog`},
		{"tree --dot", 0, `(?s)^digraph.*\}\n$`},
		{"ann.nothing", 1, `has no \.nothing`},
		{"ann[", 2, `cannot read the key path`},
		{"ann --dot --json", 2, `do not go together`},
		{"damaged", 3, `= 2\n`},
	} {
		expectRun(t, slices.Concat([]string{"print"}, target, strings.Fields(c.args)), c.status, c.want)
	}
}

func TestPrint(t *testing.T) {
	checkPrint(t, "-p", strconv.Itoa(testenv.Start(t, testenv.Build(t, valuesFixture), nil).PID))
}

func TestPrintOnOtherTargets(t *testing.T) {
	testenv.Slow(t)
	t.Run("kernel core", func(t *testing.T) {
		if core := testenv.Start(t, testenv.Build(t, valuesFixture), nil).KernelCore(t); core != "" {
			checkPrint(t, core)
		}
	})
	t.Run("arm64", func(t *testing.T) {
		fixture := valuesFixture
		fixture.Target = testenv.LinuxARM64
		checkPrint(t, testenv.Start(t, testenv.Build(t, fixture), nil).Core(t), "--sysroot", testenv.AArch64Sysroot(t))
	})
	t.Run("static runtime, and saved without its binary", func(t *testing.T) {
		fixture, dir := valuesFixture, t.TempDir()
		fixture.StaticStdlib = true
		program, core := filepath.Join(dir, "program"), filepath.Join(dir, "core")
		testenv.Output(t, "cp", testenv.Build(t, fixture), program)
		pid := strconv.Itoa(testenv.Start(t, program, nil).PID)
		checkPrint(t, "-p", pid)
		expectRun(t, []string{"heap", "save", "-p", pid, "-o", core}, 0, ``)
		if err := os.Remove(program); err != nil {
			t.Fatal(err)
		}
		checkPrint(t, core)
		expectRun(t, []string{"heap", "why", core, "Dog"}, 0, `from App\.pet`)
	})
}
