package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"debug/elf"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
)

// What one command may spend on one damaged file.
const (
	memoryCap = 1 << 30
	cpuCap    = 5 * time.Second
	hangAfter = 2 * time.Minute // by the clock, which a busy machine slows
)

// Each copy is a subtest, named for its seed. To get the file of one that fails:
//
//	go test ./internal/cli -run 'TestManyDamagedFiles/^1234$' -artifacts
func TestDamagedFiles(t *testing.T) { sweep(t, smallSpecimens(t), fileCommands, 36) }

func TestManyDamagedFiles(t *testing.T) {
	testenv.Slow(t)
	// The large files cost ten to a hundred times as much, so they come up less often.
	specimens := slices.Repeat(append(smallSpecimens(t), builtSpecimens(t)...), 12)
	specimens = append(specimens, slices.Repeat(mediumSpecimens(t), 3)...)
	sweep(t, append(specimens, largeSpecimens(t)...), fileCommands, 10_000)
}

func TestDamagedCores(t *testing.T) {
	testenv.Slow(t)
	planted := testenv.Fixture{Sources: []string{"../swift/objects/testdata/planted.swift"}, Optimize: true}
	sweep(t, []*specimen{
		newCoreSpecimen(t, testenv.Build(t, valuesFixture), "ann", "anything", "ages", "tree"),
		newCoreSpecimen(t, testenv.Build(t, planted), "--type LostParent", "--type Kept"),
		newCoreSpecimen(t, testenv.BuildHaskell(t, waitingHaskell), "--type Item", "Main.items"),
	}, coreCommands, 300)
}

// fileCommands has a row for each command, of the ways to run it.
var fileCommands = [][]string{
	{"info COPY"},
	{"lookup COPY -r .", "lookup COPY -s e -m", "lookup COPY -a ADDRESS"},
	{"dump COPY", "dump COPY --offsets --addresses", "dump COPY", "dump COPY --list", "dump COPY --lang objc"},
	{"layout COPY", "layout COPY --expand -n 0"},
	{"asm COPY FUNCTIONS", "asm COPY -a ADDRESS --bytes"},
	{"cost COPY", "cost COPY --sites -n 0", "cost COPY --by line"},
	{"size COPY", "size COPY --by section,function -n 0", "size COPY --by type"},
	{"diff SOUND COPY", "diff COPY SOUND -n 0"},
}

var coreCommands = [][]string{
	{"heap census COPY", "heap census COPY --strings"},
	{"heap top COPY"},
	{"heap leaks COPY"},
	{"heap tasks COPY"},
	{"print COPY VALUE"},
}

// A specimen is a sound file, and what is needed to damage and question it.
type specimen struct {
	path      string
	data      []byte
	stretches []stretch
	words     map[string][]string // what may stand for each capital word of a command
}

func newSpecimen(t *testing.T, path string) *specimen {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	s := &specimen{path: path, data: data, stretches: stretchesOf(path, len(data))}
	s.words = map[string][]string{"FUNCTIONS": {"."}, "ADDRESS": {"0x10010"}}
	if len(s.stretches) > 3 {
		if functions, _ := opened.Image(t, path).Functions(); len(functions) > 0 {
			s.words["ADDRESS"] = nil
			for _, f := range functions {
				s.words["ADDRESS"] = append(s.words["ADDRESS"], f.Address.String())
			}
		}
	}
	return s
}

// newSlice makes a specimen of one slice of a corpus file, so that no damage falls on the others.
func newSlice(t *testing.T, name string) *specimen {
	t.Helper()
	return newSpecimen(t, saved(t, name, opened.Image(t, testenv.CorpusFile(t, name)).Data))
}

func newZip(t *testing.T, binary []byte) *specimen {
	t.Helper()
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	check(t, w.AddFS(fstest.MapFS{"Payload/App.app/App": {Data: binary}}))
	check(t, w.Close())
	return newSpecimen(t, saved(t, "App.ipa", zipped.Bytes()))
}

// newCoreSpecimen aims at a core's headers and notes, and at the pages that the program filled.
func newCoreSpecimen(t *testing.T, program string, values ...string) *specimen {
	t.Helper()
	running := testenv.Start(t, program, nil)
	path := filepath.Join(t.TempDir(), "core")
	expectRun(t, []string{"heap", "save", "-p", strconv.Itoa(running.PID), "-o", path}, 0, ``)
	s := newSpecimen(t, path)
	s.words["VALUE"] = values
	core, err := elf.NewFile(bytes.NewReader(s.data))
	check(t, err)
	const page, programHeaderSize, programHeadersAt = 4096, 56, 32 // Elf64_Ehdr.e_phoff
	headers := []stretch{{int(le.Uint64(s.data[programHeadersAt:])), programHeaderSize * len(core.Progs)}}
	for _, p := range core.Progs {
		if p.Type == elf.PT_NOTE {
			headers = append(headers, stretch{int(p.Off), int(p.Filesz)})
		}
		for at := int(p.Off); p.Flags&elf.PF_W != 0 && at+page <= int(p.Off+p.Filesz); at += page {
			if bytes.Count(s.data[at:][:page], []byte{0}) < page*7/8 {
				s.stretches = append(s.stretches, stretch{at, page})
			}
		}
	}
	s.stretches = append(s.stretches, slices.Repeat(headers, 1+len(s.stretches)/40)...)
	return s
}

func smallSpecimens(t *testing.T) []*specimen {
	t.Helper()
	runner := newSlice(t, "DetoxRunnerApp")
	return []*specimen{newSpecimen(t, shop), newSpecimen(t, shop+"-stripped"), runner, newZip(t, runner.data)}
}

// builtSpecimens are the kinds of file of which there is no small real one.
func builtSpecimens(t *testing.T) (specimens []*specimen) {
	t.Helper()
	source, err := os.ReadFile(shop + ".swift")
	check(t, err)
	var objects []string
	for _, f := range []testenv.Fixture{
		{Debug: true},
		{Target: testenv.LinuxARM64, Optimize: true},
		{Target: testenv.MacARM64, Optimize: true},
		{Target: testenv.MacAMD64, ClassicBinds: true},
		{Target: testenv.MacARM64, Kind: testenv.Object, Optimize: true},
		{Kind: testenv.Object, Optimize: true, Debug: true},
	} {
		f.Text = map[string]string{"shop.swift": string(source)}
		if f.Kind == testenv.Object { // which may not hold statements
			f.Text["shop.swift"], _, _ = strings.Cut(string(source), "let customer")
		}
		path := testenv.Build(t, f)
		if specimens = append(specimens, newSpecimen(t, path)); f.Kind == testenv.Object {
			objects = append(objects, path)
		}
	}
	archive := filepath.Join(t.TempDir(), "libShop.a")
	testenv.Output(t, "llvm-ar", "rc", archive, objects[0])
	dynamic := waitingHaskell
	dynamic.Flags = []string{"-O", "-dynamic"}
	return append(specimens, newSpecimen(t, archive), newSpecimen(t, testenv.BuildHaskell(t, dynamic)))
}

func mediumSpecimens(t *testing.T) []*specimen {
	t.Helper()
	return []*specimen{
		newSlice(t, "macos-trash"),
		newSpecimen(t, testenv.CorpusFile(t, "DetoxRunnerApp")),
		newSpecimen(t, testenv.ToolchainFile(t, "libswiftObservation.so")),
		newSpecimen(t, testenv.ToolchainFile(t, "libswiftSynchronization.so")),
	}
}

func largeSpecimens(t *testing.T) []*specimen {
	t.Helper()
	return []*specimen{newSlice(t, "libswift_Concurrency.dylib"), newSpecimen(t, testenv.ToolchainFile(t, "libswiftDistributed.so"))}
}

var waitingHaskell = testenv.Haskell{Flags: []string{"-O"}, Text: map[string]string{"Main.hs": `module Main (main, items) where
import System.IO
data Item = Item { name :: String, price :: !Int } | Gift Item deriving Show
items :: [Item]
items = [if even n then Item (show n) n else Gift (Item "gift" n) | n <- [1 .. 2000]]
main :: IO ()
main = print (length (show items)) >> putStrLn "ready" >> hFlush stdout >> getLine >> print items
`}}

// sweep runs each command on damaged copies of the specimens, as text and as JSON by turns.
func sweep(t *testing.T, specimens []*specimen, commands [][]string, copies int) {
	t.Helper()
	var workers errgroup.Group
	workers.SetLimit(flag.Lookup("test.parallel").Value.(flag.Getter).Get().(int))
	var total tally
	for seed := range copies {
		workers.Go(func() error {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				random, s := rand.New(rand.NewPCG(uint64(seed), 0)), specimens[seed%len(specimens)]
				path := kept(t, filepath.Base(s.path), damaged(random, s.data, s.stretches))
				for i, ways := range commands {
					args := s.arguments(random, oneOf(random, ways...), path)
					if (i+seed/len(specimens))%2 == 0 {
						args = append(args, "--json")
					}
					total.add(expectOrderly(t, args...))
				}
			})
			return nil
		})
	}
	check(t, workers.Wait())
	t.Logf("runs by exit status: %v; the most that one took: %v and %d MiB", total.statuses, total.cpu, total.memory>>20)
}

func (s *specimen) arguments(random *rand.Rand, command, copyPath string) (args []string) {
	for word := range strings.FieldsSeq(command) {
		switch choices := s.words[word]; {
		case word == "COPY":
			args = append(args, copyPath)
		case word == "SOUND":
			args = append(args, s.path)
		case choices != nil:
			args = append(args, strings.Fields(oneOf(random, choices...))...)
		default:
			args = append(args, word)
		}
	}
	return args
}

type tally struct {
	lock     sync.Mutex
	statuses map[int]int
	cpu      time.Duration
	memory   int64
}

func (t *tally) add(o *outcome) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.statuses == nil {
		t.statuses = map[int]int{}
	}
	t.statuses[o.status]++
	t.cpu, t.memory = max(t.cpu, o.cpu), max(t.memory, o.memory)
}

// An outcome is what one run of bonnet did.
type outcome struct {
	stdout, stderr bytes.Buffer
	status         int // -1 if a signal ended it
	cpu            time.Duration
	memory         int64
}

// expectOrderly runs bonnet, and checks that it gives a report or an error, within the caps.
func expectOrderly(t *testing.T, args ...string) *outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hangAfter)
	defer cancel()
	var o outcome
	cmd := exec.CommandContext(ctx, "bonnet", args...)
	cmd.Stdout, cmd.Stderr = &o.stdout, &o.stderr
	check(t, cmd.Start())
	// These only keep a runaway from the rest of the machine, and fail if it has ended already.
	for resource, limit := range map[int]uint64{unix.RLIMIT_DATA: 4 * memoryCap, unix.RLIMIT_CPU: 2 * uint64(cpuCap.Seconds())} {
		_ = unix.Prlimit(cmd.Process.Pid, resource, &unix.Rlimit{Cur: limit, Max: limit}, nil)
	}
	_ = cmd.Wait() // the state says more
	state := cmd.ProcessState
	o.status, o.cpu, o.memory = state.ExitCode(), state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss<<10
	if err := o.disorder(slices.Contains(args, "--json")); err != nil {
		t.Errorf("bonnet %s: %v\n%.1500q", strings.Join(args, " "), err, &o.stderr)
	}
	return &o
}

var crash = regexp.MustCompile(`(?m)^(panic|fatal error): |this is a bug in bonnet`)

func (o *outcome) disorder(wantJSON bool) error {
	stdout, stderr := o.stdout.Bytes(), o.stderr.Bytes()
	switch {
	case crash.Match(stderr):
		return errors.New("it crashed")
	case o.cpu > cpuCap || o.memory > memoryCap:
		return fmt.Errorf("it took %v and %d MiB", o.cpu, o.memory>>20)
	case o.status < 0 || o.status > int(statusDamaged):
		return fmt.Errorf("it hung, or ended with status %d", o.status)
	case len(stderr) == 0 && (len(stdout) == 0 && o.status != int(statusNegative) || o.status == int(statusUnusable)):
		return fmt.Errorf("it ended with status %d, and did not say why", o.status)
	case wantJSON && (len(stdout) > 0 || o.status == 0) && !json.Valid(stdout):
		return errors.New("its JSON is not valid")
	}
	return errors.Join(rawCharacter(stdout), rawCharacter(stderr))
}

func rawCharacter(text []byte) error {
	if !utf8.Valid(text) {
		return errors.New("it printed bytes that are not UTF-8")
	}
	at := bytes.IndexFunc(text, func(r rune) bool {
		return r != '\n' && unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
	})
	if at >= 0 {
		return fmt.Errorf("it printed a control character, in %q", text[max(0, at-40):at+1])
	}
	return nil
}

// saved returns the path of a new file that holds data.
func saved(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

// kept is saved for a file that go test -artifacts keeps.
func kept(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.ArtifactDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
