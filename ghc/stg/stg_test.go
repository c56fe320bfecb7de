package stg_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/sites"
)

const fixture = "testdata/Main.hs"

func open(t testing.TB, path string) (*program.Program, *stg.Code) {
	t.Helper()
	p, err := program.Open(path, image.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	c, err := p.STG()
	if c == nil {
		t.Fatalf("no Haskell code: %v", err)
	}
	return p, c
}

type tally struct{ checks, bytes, thunks, calls int }

// compiled returns what GHC's own assembly says of each exported function and its local closures.
func compiled(t *testing.T, ghc testenv.GHC, flags []string) map[string]tally {
	dir := t.TempDir()
	path := filepath.Join(dir, "Main.s")
	if out, err := exec.Command(ghc.Path(t), slices.Concat(flags, []string{"-S", fixture, "-outputdir", dir, "-o", path})...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`(?m)^\s*(\.loc |\.cfi|\.L\w+_(end|die):).*\n`).ReplaceAllString(string(data), "")
	var (
		label = regexp.MustCompile(`(?m)^(\S+)_info:`)
		check = regexp.MustCompile(`addq \$(\d+),%r12\s+cmpq 856\(%r13\),%r12`)
		call  = regexp.MustCompile(`jmp \*?stg_ap_\w+_fast`)
		use   = regexp.MustCompile(`(?:movq \$|leaq |movq )([\w.]+_info)\b`)
	)
	isThunk := func(name string) bool { // The closure types from THUNK to THUNK_0_2.
		return regexp.MustCompile(`^stg_((ap|sel)_\d+_upd|unpack_cstring\w*)_info`).MatchString(name) ||
			regexp.MustCompile(`\.long\s+(1[5-9]|20)\n.*\n`+regexp.QuoteMeta(name)+":").MatchString(text)
	}
	want, sum := map[string]tally{}, tally{}
	for _, procedure := range strings.Split(text, ".section .text")[1:] {
		procedure, _, _ = strings.Cut(procedure, "\n.section")
		name := label.FindStringSubmatch(procedure)
		if name == nil {
			continue
		}
		for _, m := range check.FindAllStringSubmatch(procedure, -1) {
			n, _ := strconv.Atoi(m[1])
			sum.checks, sum.bytes = sum.checks+1, sum.bytes+n
		}
		for _, m := range use.FindAllStringSubmatch(procedure, -1) {
			if isThunk(m[1]) {
				sum.thunks++
			}
		}
		sum.calls += len(call.FindAllString(procedure, -1))
		if strings.Contains(text, "\n"+name[1]+"_closure:") { // It is at the top level.
			if strings.HasPrefix(name[1], "Main_") {
				want[name[1]+"_info"] = sum
			}
			sum = tally{}
		}
	}
	return want
}

func TestCostsAreTheCompilers(t *testing.T) {
	compare := func(name string, ghc testenv.GHC, slow bool, flags ...string) {
		t.Run(name, func(t *testing.T) {
			if slow {
				testenv.Slow(t)
			}
			want := compiled(t, ghc, flags)
			build := testenv.Haskell{Sources: []string{fixture}, GHC: ghc, Flags: flags}
			named, _ := open(t, testenv.BuildHaskell(t, build))
			symbols, _ := named.Image.Symbols()
			build.Strip = true
			stripped, _ := open(t, testenv.BuildHaskell(t, build))
			for _, p := range []*program.Program{named, stripped} {
				got, total, compared := tallies(t, p), tally{}, 0
				for _, s := range symbols {
					if w, ok := want[s.Name]; ok {
						if compared++; got[s.Address] != w {
							t.Errorf("%s (stripped: %t) has %+v, want %+v", s.Name, p == stripped, got[s.Address], w)
						}
						total = tally{total.checks + w.checks, total.bytes + w.bytes, total.thunks + w.thunks, total.calls + w.calls}
					}
				}
				if t.Logf("%d functions: %+v", compared, total); total.checks == 0 || total.thunks == 0 || total.calls == 0 {
					t.Error("too little was compared")
				}
			}
		})
	}
	compare("optimised", testenv.DefaultGHC, false, "-O")
	compare("unoptimised", testenv.DefaultGHC, true, "-O0")
	compare("dynamic", testenv.DefaultGHC, true, "-O", "-dynamic", "-fPIC")
	compare("dwarf", testenv.DefaultGHC, true, "-O", "-g")
	for _, ghc := range testenv.GHCs()[1:] {
		compare(ghc.String(), ghc, true, "-O")
	}
}

func tallies(t *testing.T, p *program.Program) map[memory.Address]tally {
	report, err := cost.Rank(p, cost.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[memory.Address]tally{}
	for _, f := range report.Functions {
		of := func(kind sites.Kind) int { n, _ := f.Costs.Of(kind); return n }
		size, _ := f.Costs.Bytes()
		got[f.Address] = tally{of(sites.Alloc), int(size), of(sites.Thunk), of(sites.UnknownCall)}
	}
	return got
}

func TestListing(t *testing.T) {
	p, _ := open(t, testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{fixture}, Flags: []string{"-O"}}))
	match, err := lookup.Regexp(`^Main\.(apply|pairs|\$wapply)$`)
	if err != nil {
		t.Fatal(err)
	}
	listing, err := asm.Select(p, asm.Query{Match: match})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	err = listing.Each(func(f *asm.Function) error {
		text.WriteString(*f.Display + "\n")
		for _, in := range f.Lines[0].Instructions {
			text.WriteString(in.InfoTable + "\n" + in.Mnemonic + " " + in.Operands + "\n" + in.Remark + "\n")
			if in.Reference != nil {
				text.WriteString(in.Reference.Text + "\n")
			}
			for _, c := range in.Costs {
				text.WriteString(c.Text + "\n")
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"FUN_STATIC: function of arity 3", "RET_SMALL: return frame", "thunk 1 in Main", "cmp Hp, qword ptr [BaseReg.HpLim]",
		"stack check: 8 bytes", "heap check: allocates 16 bytes", "constructor GHC.Maybe.Just", "builds a thunk",
		"unknown call with 2 arguments", "returns to L", ", tagged 1",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the listing lacks %q", want)
		}
	}
}

// Nothing in these checks depends on how the code was divided.
func TestRealPrograms(t *testing.T) {
	for _, name := range []string{"shellcheck", "pandoc"} {
		t.Run(name, func(t *testing.T) {
			if name == "pandoc" {
				testenv.Slow(t)
			}
			p, c := open(t, testenv.Tool(t, name))
			text := p.Image.Section(".text")
			isStart := make([]bool, text.Size)
			var body stg.Body
			var targets []memory.Address
			checks, applied := 0, map[memory.Address]bool{}
			for _, procedure := range c.Procedures {
				c.Read(&body, procedure)
				for i := range body.Instructions {
					if in := &body.Instructions[i]; text.Contains(in.Address) {
						if isStart[in.Address-text.Address] = true; in.IsDirect() && in.Op != code.Call && text.Contains(in.Target) {
							targets = append(targets, in.Target)
						}
					}
				}
				for _, e := range body.Events {
					if e.Action == stg.HeapCheck && e.N > 0 {
						checks++
					} else if e.Action == stg.UnknownCall {
						applied[e.Target.Address] = true
					}
				}
			}
			astray := 0
			for _, target := range targets {
				if !isStart[target-text.Address] && !slices.ContainsFunc(c.Foreign, func(f image.Function) bool { return f.Address <= target && target < f.End() }) {
					if astray++; astray < 5 {
						t.Errorf("a jump leads to %s, where no instruction was found", target)
					}
				}
			}
			searched := searchHeapChecks(p.Image.Contents(text))
			if t.Logf("%d procedures, %d of %d heap checks, %d of %d jumps astray", len(c.Procedures), checks, searched, astray, len(targets)); checks != searched {
				t.Errorf("found %d heap checks, and a search finds %d", checks, searched)
			}
			symbols, _ := p.Image.Symbols()
			apply := regexp.MustCompile(`^stg_ap_\w+_fast$`)
			for _, s := range symbols {
				if applied[s.Address] && !apply.MatchString(s.Name) {
					t.Errorf("%s is taken for a generic apply routine", s.Name)
				}
				if _, ok := c.StartingAt(s.Address); !ok && strings.HasSuffix(s.Name, "_info") && strings.Contains(s.Name, "zi") {
					t.Fatalf("no procedure starts at %s", s.Name)
				}
			}
		})
	}
}

// searchHeapChecks counts the encodings of "add r12, N; cmp r12, [r13+0x358]" with N above 0.
func searchHeapChecks(text []byte) (n int) {
	for before := range bytes.SplitSeq(text, []byte("\x4d\x3b\xa5\x58\x03\x00\x00")) {
		if end := len(before); end >= 7 && before[end-1] < 0x80 &&
			(string(before[end-4:end-1]) == "\x49\x83\xc4" || string(before[end-7:end-4]) == "\x49\x81\xc4") {
			n++
		}
	}
	return n
}
