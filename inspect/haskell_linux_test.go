package inspect_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/value"
)

// eachGHC runs a test on testdata/Values.hs as each compiler builds it.
func eachGHC(t *testing.T, strip bool, test func(*testing.T, testenv.GHC, *testenv.Running)) {
	for _, ghc := range testenv.GHCs() {
		t.Run(ghc.String(), func(t *testing.T) {
			fixture := testenv.Haskell{Sources: []string{"testdata/Values.hs"}, GHC: ghc, Flags: []string{"-O"}, Strip: strip}
			if ghc == testenv.DefaultGHC {
				fixture.Flags = append(fixture.Flags, "-finfo-table-map")
			}
			test(t, ghc, testenv.Start(t, testenv.BuildHaskell(t, fixture), nil))
		})
	}
}

// samples returns the address of each Sample, by its name.
func samples(t *testing.T, p *process.Process) map[string]string {
	t.Helper()
	byName := map[string]string{}
	for _, sample := range mustRead(t, p, inspect.Options{Type: "Sample", Limits: value.Limits{Depth: 1}}).Children {
		if name := sample.Children[0].Value; name != nil {
			byName[*name] = sample.Address.String()
		}
	}
	return byName
}

// haskellText returns what print writes, after the name.
func haskellText(t *testing.T, p *process.Process, opts inspect.Options) string {
	t.Helper()
	r := mustRead(t, p, opts)
	var out strings.Builder
	w := render.NewWriter(&out)
	if opts.Raw {
		render.Words(w, r.Dump)
	} else {
		r.Name = "it"
		render.HaskellValue(w, r.Value)
	}
	if err := w.Flush(); err != nil || r.IsDamaged() {
		t.Errorf("%+v is damaged (%v):\n%s", opts, err, &out)
	}
	return strings.TrimPrefix(out.String(), "it = ")
}

func expectMatch(t *testing.T, name, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", "(?s:.*)")).MatchString(got) {
		t.Errorf("%s is\n%s\nwant %s", name, got, pattern)
	}
}

func TestHaskellValues(t *testing.T) {
	eachGHC(t, true, func(t *testing.T, ghc testenv.GHC, running *testenv.Running) {
		p := snapshot(t, running)
		at := samples(t, p)

		// Unlike show, print leaves a printable character as it is.
		unescape := strings.NewReplacer(`\955`, "λ", `\1234\&`, "Ӓ", `\239`, "ï", `\128512`, "😀")
		for _, line := range running.Lines {
			name, shown, _ := strings.Cut(line, "\t")
			got, _, _ := strings.Cut(strings.TrimSpace(haskellText(t, p, inspect.Options{Expression: at[name] + ".1"})), "  -- ")
			if name == "shape" { // show leaves out the brackets that fixity makes needless, which is not recorded
				shown = "(Circle (-2.0)) :+ (Dot :+ (Circle 0.5))"
			}
			if got != unescape.Replace(shown) {
				t.Errorf("%s is %s, but show gives %s", name, got, shown)
			}
		}

		for name, want := range map[string]string{
			"ioref": "IORef 7\n", "mvar": "MVar 7\n", "empty mvar": "MVar <empty>", "tvar": "TVar 7\n",
			"array": "Array 0 2 [7,7,7] 3#", "packed": "Packed [] 7#", "ring": "[7,1] ++ <cycle>",
			"stream": "8…9…<thunk", "thunk": "Just (<thunk…> 7", "partial": "<partial application…> 7",
		} {
			expectMatch(t, name, haskellText(t, p, inspect.Options{Expression: at[name] + ".1"}), want)
		}
		if ghc == testenv.DefaultGHC {
			expectMatch(t, "thunk", haskellText(t, p, inspect.Options{Expression: at["thunk"] + ".1.0"}), "Values.hs:…Int")
		}

		limited := inspect.Options{Expression: at["list"] + ".1", Limits: value.Limits{Elements: 2}}
		expectMatch(t, "a limited list", haskellText(t, p, limited), "[7,8,...]…length 5")
		limited = inspect.Options{Expression: at["lazy"] + ".1", Limits: value.Limits{Text: 14}}
		expectMatch(t, "limited text", haskellText(t, p, limited), `"hello, world, "...`)
		expectMatch(t, "an element", haskellText(t, p, inspect.Options{Expression: at["list"] + ".1[3]"}), "10  -- Int")
		for _, opts := range []inspect.Options{{Expression: at["list"] + ".1[5]"}, {Expression: at["int"] + ".2"}, {Type: "Absent"}, {Expression: "Main.main"}} {
			if _, err := read(p, opts); !errors.As(err, new(*value.MissingError)) {
				t.Errorf("%+v gives %v, want it missing", opts, err)
			}
		}

		for name, want := range map[string]string{
			"bytes":   `PlainPtr…ARR_WORDS, pinned…in use  "w"…in use  "orld"`,
			"c":       "PlainForeignPtr…MUT_VAR…CFinalizers…WEAK…C_FINALIZER_LIST…function…free",
			"haskell": "PlainForeignPtr…MUT_VAR…HaskellFinalizers",
			"unowned": "PlainForeignPtr…MUT_VAR…NoFinalizers",
			"short":   "ARR_WORDS, not pinned",
		} {
			expectMatch(t, name, haskellText(t, p, inspect.Options{Expression: at[name] + ".1", Raw: true, Limits: value.Limits{Depth: 1}}), want)
		}
	})
}

func TestHaskellNames(t *testing.T) {
	eachGHC(t, false, func(t *testing.T, _ testenv.GHC, running *testenv.Running) {
		p := snapshot(t, running)
		expectMatch(t, "main", haskellText(t, p, inspect.Options{Expression: "Main.main"}), "<function Main.main")
		expectMatch(t, "True", haskellText(t, p, inspect.Options{Expression: "GHC.Types.True"}), "True\n")
	})
}

func TestHaskellFindings(t *testing.T) {
	eachGHC(t, true, func(t *testing.T, _ testenv.GHC, running *testenv.Running) {
		known := map[string]bool{}
		for _, fault := range []struct {
			name, kind  string
			least, most int64
		}{
			{name: "healthy"},
			{"slice", "slice", 3000000 - 25, 3000000 - 25}, // the slices overlap by 5 bytes
			{"pinned", "pinned", 1000 * 4000, 1100 * 4096},
			{"chain", "thunks", 50000 * 24, 50000 * 48},
			{"copy", "thunks", 4 * 500000, 4 * 500100},
		} {
			running.Send(t, fault.name)
			h, err := heap.Open(snapshot(t, running), nil)
			if err != nil {
				t.Fatal(err)
			}
			leaks, err := h.Leaks(0)
			if err != nil {
				t.Fatal(err)
			}
			var fresh []heap.Finding
			for _, f := range leaks.Findings {
				if !known[f.Advice] {
					known[f.Advice], fresh = true, append(fresh, f)
				}
			}
			if fault.kind == "" && fresh == nil {
				continue
			}
			if len(fresh) != 1 || fresh[0].Kind != fault.kind || fresh[0].Bytes < fault.least || fresh[0].Bytes > fault.most {
				t.Fatalf("after %+v the new findings are %+v", fault, fresh)
			}
			if want := "the oldest holding GHC.Types.I#"; fault.name == "chain" && !strings.Contains(fresh[0].Summary, want) {
				t.Errorf("%q does not say %q", fresh[0].Summary, want)
			}
			isHeld := false
			for _, step := range fresh[0].Holder.Steps {
				isHeld = isHeld || step.Type == "Main.Sample"
			}
			if !isHeld {
				t.Errorf("%s is held by %+v, want a Sample", fault.name, fresh[0].Holder)
			}
		}
	})
}
