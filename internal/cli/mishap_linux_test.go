package cli

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/internal/mmap"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/memory"
)

const shop = "../../examples/shop"

// eachFileCommand calls run with the arguments of each command that reads a file, as text and as JSON.
func eachFileCommand(path string, run func(args []string)) {
	for _, command := range [][]string{
		{"info", path}, {"lookup", path, "-r", "."}, {"dump", path}, {"layout", path},
		{"asm", path, "."}, {"cost", path}, {"size", path}, {"diff", shop, path},
	} {
		run(command)
		run(append(command, "--json"))
	}
}

func TestWhatIsNoFile(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	check(t, unix.Mkfifo(fifo, 0o600))
	for path, want := range map[string]string{
		fifo: "pipe", "/dev/zero": "device", saved(t, "nothing", nil): "is empty", t.TempDir(): "holds no|folder",
	} {
		refuse := func(args []string) { expectRun(t, args, 2, `^bonnet: .*(`+want+`).*\n$`) }
		eachFileCommand(path, refuse)
		expectRun(t, []string{"heap", "census", path}, 2, `pipe|folder|not the ELF core`)
		refuse([]string{"web", "--no-open", path})
	}
}

// runInto runs bonnet with a given standard output.
func runInto(stdout *os.File, args []string) (state *os.ProcessState, stderr string) {
	var said strings.Builder
	cmd := exec.Command("bonnet", args...)
	cmd.Stdout, cmd.Stderr = stdout, &said
	_ = cmd.Run() // the state says more
	return cmd.ProcessState, said.String()
}

func TestClosedPipeIsQuiet(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer w.Close()
	check(t, r.Close())
	run := func(args []string) {
		if state, said := runInto(w, args); said != "" || state.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
			t.Errorf("%v: %v, after %q", args, state, said)
		}
	}
	eachFileCommand(shop, run)
	run([]string{"demangle", "$s4main1fyyF"})
}

func TestFullDisk(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	check(t, err)
	defer full.Close()
	run := func(args []string) {
		if state, said := runInto(full, args); state.ExitCode() != 2 || strings.Count(said, "no space left") != 1 {
			t.Errorf("%v: %v, after %q", args, state, said)
		}
	}
	eachFileCommand(shop, run)
	eachFileCommand(shop, func(args []string) { run(append(args, "-o", "/dev/full")) })
	run([]string{"demangle", "$s4main1fyyF"})
	run([]string{"info", "--all", "../../examples"})
}

// expectOnly checks that a file holds what it did, and that no draft lies beside it.
func expectOnly(t *testing.T, path, want string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if got, _ := os.ReadFile(path); string(got) != want || len(entries) != 1 {
		t.Errorf("the file holds %.40q, and its folder %v", got, entries)
	}
}

// A limit on the size of files stands in for a disk that fills part way.
func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := saved(t, "report", []byte("old"))
	out, _ := exec.Command("sh", "-c", `ulimit -f 1; exec bonnet asm "$0" . -o "$1"`, shop, path).CombinedOutput()
	if want := "bonnet: cannot write " + path + ": file too large\n"; string(out) != want {
		t.Errorf("got %q, want %q", out, want)
	}
	expectOnly(t, path, "old")
}

func TestInputThatShrinksKeepsTheOldFile(t *testing.T) {
	input, path := saved(t, "input", make([]byte, 1<<16)), saved(t, "report", []byte("old"))
	mapped, err := mmap.Open(input)
	check(t, err)
	defer mapped.Close()
	check(t, os.Truncate(input, 0))
	err = writeWhole(path, func(w io.Writer) error {
		_, err := w.Write([]byte{mapped.Data[0]})
		return err
	})
	if !errors.Is(err, memory.ErrFault) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}

// startUntil starts bonnet, and returns once an event has happened to what is watched.
func startUntil(t *testing.T, event uint32, watched string, args ...string) (*exec.Cmd, *outcome) {
	t.Helper()
	watcher, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	check(t, err)
	events := os.NewFile(uintptr(watcher), "inotify")
	t.Cleanup(func() { _ = events.Close() }) // not now, as closing is slow
	_, err = unix.InotifyAddWatch(watcher, watched, event)
	check(t, err)
	var o outcome
	cmd := exec.CommandContext(t.Context(), "bonnet", args...)
	cmd.Stdout, cmd.Stderr = &o.stdout, &o.stderr
	check(t, cmd.Start())
	check(t, events.SetReadDeadline(time.Now().Add(hangAfter)))
	_, err = events.Read(make([]byte, unix.SizeofInotifyEvent+unix.NAME_MAX+1))
	check(t, err)
	return cmd, &o
}

func TestInterruptLeavesNoDraft(t *testing.T) {
	// Saving this process, or listing this library, takes long enough to be caught at it.
	large := testenv.Start(t, testenv.Build(t, valuesFixture), nil)
	library := testenv.ToolchainFile(t, "libswiftCore.so")
	for _, args := range [][]string{
		{"asm", library, ".", "-o"},
		{"heap", "save", "-p", strconv.Itoa(large.PID), "-o"},
	} {
		path := saved(t, "report", []byte("old"))
		cmd, o := startUntil(t, unix.IN_CREATE, filepath.Dir(path), append(args, path)...)
		check(t, cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait() // the state says more
		got, err := os.ReadFile(path)
		check(t, err)
		if string(got) != "old" && args[0] == "heap" { // It won the race, so the file must be whole.
			expectRun(t, []string{"heap", "census", path}, 0, `App\.Person`)
			continue
		}
		if cmd.ProcessState.ExitCode() != 130 || o.stderr.Len() > 0 {
			t.Errorf("%v: %v, after %q", args, cmd.ProcessState, &o.stderr)
		}
		expectOnly(t, path, "old")
	}
}

func TestInterruptedSplitLeavesWholeFiles(t *testing.T) {
	library, whole, cut := testenv.ToolchainFile(t, "libswift_Concurrency.so"), t.TempDir(), t.TempDir()
	expectRun(t, []string{"dump", library, "--split", whole}, 0, `wrote \d+ files`)
	check(t, os.Mkdir(filepath.Join(cut, "Swift"), 0o700))
	cmd, _ := startUntil(t, unix.IN_MOVED_TO, filepath.Join(cut, "Swift"), "dump", library, "--split", cut)
	check(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // it may have finished first
	entries, err := filepath.Glob(filepath.Join(cut, "*", "*"))
	check(t, err)
	for _, path := range entries {
		got, _ := os.ReadFile(path)
		if want, err := os.ReadFile(whole + strings.TrimPrefix(path, cut)); err != nil || string(got) != string(want) {
			t.Errorf("%s is a draft, or half written", path)
		}
	}
}

// The cut comes at a different stage of the work each time, and so meets the workers too.
func TestFileThatShrinks(t *testing.T) {
	shrinkUnder(t, "libswift_Concurrency.so", 0, 5*time.Millisecond)
}

func TestFileThatShrinksAtAnyStage(t *testing.T) {
	testenv.Slow(t)
	var delays []time.Duration
	for delay := time.Millisecond; delay < time.Second/2; delay = delay * 3 / 2 {
		delays = append(delays, delay)
	}
	shrinkUnder(t, "libswift_StringProcessing.so", delays...)
}

func shrinkUnder(t *testing.T, library string, delays ...time.Duration) {
	t.Helper()
	sound, err := os.ReadFile(testenv.ToolchainFile(t, library))
	check(t, err)
	path, noticed := saved(t, library, nil), 0
	for _, delay := range delays {
		eachFileCommand(path, func(args []string) {
			check(t, os.WriteFile(path, sound, 0o600))
			cmd, o := startUntil(t, unix.IN_OPEN, path, args...)
			time.Sleep(delay)
			check(t, os.Truncate(path, 0))
			_ = cmd.Wait() // the state says more
			o.status = cmd.ProcessState.ExitCode()
			if err := o.disorder(false); err != nil {
				t.Errorf("%v after %v: %v\n%.1500s", args, delay, err, &o.stderr)
			}
			if strings.Contains(o.stderr.String(), "shrank") {
				noticed++
			}
		})
	}
	t.Logf("%d runs met the cut", noticed)
}

func TestWebOutlivesAFileThatShrinks(t *testing.T) {
	sound, err := os.ReadFile(shop)
	check(t, err)
	path := saved(t, "shop", sound)
	address := startWeb(t, path, "--no-open")
	check(t, os.Truncate(path, 0))
	for _, query := range []string{"size?", "cost?", "dump?", "layout?", "lookup?regex=.&", "asm?address=0x2260&"} {
		response, err := http.Get(strings.Replace(address, "/?", "/api/"+query, 1))
		check(t, err)
		body, err := io.ReadAll(response.Body)
		check(t, errors.Join(err, response.Body.Close()))
		if !strings.Contains(string(body), "shrank") {
			t.Errorf("%s: got %.200s", query, body)
		}
	}
}

func TestBugAsksForAReport(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	defer memory.HandlePanics(nil)
	var none []error
	crash := func() error { return none[0] }
	path := saved(t, "report", []byte("old"))
	for where, run := range map[string]func() error{
		"in the command": crash,
		"while writing":  func() error { return writeWhole(path, func(io.Writer) error { return crash() }) },
		"in a worker whose error is dropped": func() error {
			var workers errgroup.Group
			workers.Go(func() error { return memory.Guard(crash) })
			_ = workers.Wait()
			return nil
		},
	} {
		want := regexp.MustCompile(`^this is a bug in bonnet .*please report.*out of range.* at cli/mishap_linux_test.go:\d+$`)
		err := guarded(run)
		if err == nil || !want.MatchString(err.Error()) {
			t.Fatalf("%s: got %v", where, err)
		}
		o := outcome{status: int(statusUnusable)}
		if o.stderr.WriteString(err.Error()); o.disorder(false) == nil {
			t.Errorf("%s: a sweep would not count it", where)
		}
	}
	expectOnly(t, path, "old")
}
