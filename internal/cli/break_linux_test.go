package cli

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bonnet/bonnet/internal/testenv"
)

func busyProgram(t *testing.T) string {
	t.Helper()
	return testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/busy.c"}, Optimize: true})
}

func TestBreakCountsExactly(t *testing.T) {
	for _, mode := range []string{"--args=false", "--backtrace"} {
		output, err := exec.Command("bonnet", "break", "-r", "^work_", mode, "--json", "--", busyProgram(t), "50000").CombinedOutput()
		var report struct {
			Breakpoints []struct {
				Display string
				Hits    int
				Stacks  []struct{ Hits int }
			}
		}
		if err != nil || json.Unmarshal(output, &report) != nil || len(report.Breakpoints) != 4 {
			t.Fatalf("%v\n%s", err, output)
		}
		for _, b := range report.Breakpoints {
			if b.Hits != 8*50000 || mode == "--backtrace" && (len(b.Stacks) != 1 || b.Stacks[0].Hits != b.Hits) {
				t.Errorf("%s: %+v", mode, b)
			}
		}
	}
}

func TestBreakShowsArgumentsAndStacks(t *testing.T) {
	app := testenv.Build(t, testenv.Fixture{Sources: []string{"testdata/called.swift"}})
	var stdout, stderr strings.Builder
	cmd := exec.Command("bonnet", "break", "-r", `^App\.greet`, "--args", "--backtrace", "--", app)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 7 || stdout.String() != "125\n" {
		t.Errorf("the program printed %q, and ended with %v", stdout.String(), cmd.ProcessState)
	}
	for _, want := range []string{
		`(?m)^ +7  App\.greet\(`,
		`: "Hi", guest: nil, size: \(width: -3, scale: 1\.5\), loud: true\)`,
		`: "long long long long ", guest: 0x[0-9a-f]+, size: \(width: 1, scale: 2\.0\), loud: false\)`,
		`6 hits from\n +App\.right\(\).*\n +main `,
		`1 hit from\n +App\.left\(\).*\n +main `,
	} {
		if !regexp.MustCompile(want).MatchString(stderr.String()) {
			t.Errorf("no %s in\n%s", want, stderr.String())
		}
	}
}

// The program has no thread pointer at first, and then enters a function with its flags and its red zone in use.
func TestBreakHarmsNoUnusualEntry(t *testing.T) {
	const source = `long hot(void);
__asm__(".text; hot: movq $7, -8(%rsp); cmp %eax, %eax; jmp hot.cold\n"
	".type hot.cold, @function; hot.cold: movq -8(%rsp), %rax; jz 1f; ud2; 1: ret; .size hot.cold, . - hot.cold");
int main(void) { return hot(); }`
	program := filepath.Join(t.TempDir(), "static")
	if err := os.WriteFile(program+".c", []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "clang", "-static", "-o", program, program+".c")
	expectRun(t, []string{"break", "-r", `^(hot\.cold|__libc_setup_tls)$`, "--backtrace", "--", program},
		7, `(?s)1  __libc_setup_tls.*__libc_start_main.*1  hot\.cold`)
}

func TestBreakFollowsALibraryThatIsLoadedAgain(t *testing.T) {
	library := testenv.Build(t, testenv.Fixture{Text: map[string]string{"plug.c": "int plug(int x) { return x + 1; }"}, Kind: testenv.Library})
	program := testenv.Build(t, testenv.Fixture{Text: map[string]string{"host.c": `#include <dlfcn.h>
int main(int argc, char **argv) {
	int sum = 0;
	for (int i = 0; i < 3; i++) {
		void *library = dlopen(argv[1], RTLD_NOW);
		sum = ((int (*)(int))dlsym(library, "plug"))(sum);
		dlclose(library);
	}
	return sum;
}`}})
	expectRun(t, []string{"break", "-r", "^plug$", "--", program, library}, 3, `3 hits at 1 of 1 location`)
}

func TestExecIsReported(t *testing.T) {
	output, _ := exec.Command("bonnet", "break", "-r", "^malloc$", "--", "env", "sleep", "1").CombinedOutput()
	if !strings.Contains(string(output), "went on to run") {
		t.Errorf("no word of the exec in\n%s", output)
	}
}

func TestSeccompFilterIsRefused(t *testing.T) {
	const source = `#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <sys/prctl.h>
int main(void) {
	struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	struct sock_fprog filter = {1, &allow};
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
		return 1;
	puts("ready");
	fflush(stdout);
	return getchar();
}`
	app := testenv.Start(t, testenv.Build(t, testenv.Fixture{Text: map[string]string{"filtered.c": source}}), nil)
	output, err := exec.Command("bonnet", "break", "-r", "^malloc$", "-p", strconv.Itoa(app.PID), "--for", "1ms").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "seccomp filter") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestPatchingNeverHarms(t *testing.T) { endAtRandom(t, 1) }

func TestPatchingNeverHarmsIn100Rounds(t *testing.T) {
	testenv.Slow(t)
	endAtRandom(t, 100)
}

// endAtRandom ends bonnet in each way, at moments spread over its whole run.
func endAtRandom(t *testing.T, rounds int) {
	withSwift := testenv.Fixture{
		Sources: []string{"testdata/busy.c", "testdata/busy.swift"}, Optimize: true,
		Flags: []string{"-parse-as-library"}, CFlags: []string{"-DWITH_SWIFT"},
	}
	for name, args := range map[string][]string{
		"break": {"break", "-r", "^work_|^usleep$", "--backtrace", "--for", "10ms"},
		"trace": {"trace", "--stacks", "--for", "10ms"},
		"hook":  {"hook", "-r", "^work_short$", "--with", "same", "--signature", "(Int) -> Int", "--for", "10ms"},
		"call":  {"call", "work_nested", "3", "--signature", "(Int) -> Int"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := busyProgram(t)
			if name == "trace" {
				program = testenv.Build(t, withSwift)
			}
			app := testenv.Start(t, program, nil)
			endCommandAtRandom(t, app, rounds, slices.Insert(args, 1, "-p", strconv.Itoa(app.PID)))
		})
	}
}

func endCommandAtRandom(t *testing.T, app *testenv.Running, rounds int, args []string) {
	runToEnd := func() {
		t.Helper()
		if output, err := exec.Command("bonnet", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	start := time.Now()
	runToEnd()
	span, random, patched := time.Since(start), rand.New(rand.NewPCG(8, 8)), 0
	for range rounds {
		for _, ending := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
			cmd := exec.Command("bonnet", args...)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Duration(random.Int64N(int64(span))))
			_ = cmd.Process.Signal(ending) // It may have ended.
			_ = cmd.Wait()
			if ending == syscall.SIGKILL {
				if slices.Contains(app.Send(t, "check"), "patched") {
					patched++
				}
				runToEnd()
			}
			if state := app.Send(t, "check"); !slices.Equal(state, []string{"right", "original"}) {
				t.Fatalf("after %v, the program is %q", ending, state)
			}
		}
	}
	t.Logf("%d of %d kills left patches for the next run to remove", patched, rounds)
}
