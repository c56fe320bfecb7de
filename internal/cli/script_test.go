package cli

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bonnet/bonnet/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bonnet": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script. $EXAMPLES is the folder of the committed
// example programs. "status N CMD..." runs a command that must exit with N,
// "tool NAME" requires a program and sets $TOOL to it, and "corpus NAME" sets $FILE to a file of the corpus.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Values[currentTest{}] = env.T()
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus,
			"tool": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("TOOL", testenv.Tool(ts.Value(currentTest{}).(testing.TB), args[0]))
			},
			"corpus": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("FILE", testenv.CorpusFile(ts.Value(currentTest{}).(testing.TB), args[0]))
			},
		},
	})
}

type currentTest struct{}

func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N CMD...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}
