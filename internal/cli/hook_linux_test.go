package cli

import (
	"bufio"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

var (
	hookFixture = testenv.Fixture{Sources: []string{"../../hook/testdata/app.swift"}}
	hookLibrary = testenv.Fixture{Sources: []string{"../../hook/testdata/replacements.swift"}, Module: "Fix", Kind: testenv.Library}
)

// unhooked is what the fixture prints for each line that it reads.
const unhooked = "Hello, Bob|8|Rex speaks 1|Rex speaks 2|18.0|11|Oslo|Rex|a square"

func startHookFixture(t *testing.T, f testenv.Fixture) (app *testenv.Running, pid string) {
	if runtime.GOARCH != "amd64" {
		testenv.Missing(t, "programs are patched on x86-64 alone")
	}
	app = testenv.Start(t, testenv.Build(t, f), nil)
	return app, strconv.Itoa(app.PID)
}

func objectAddress(t *testing.T, pid, global string) string {
	return regexp.MustCompile(`0x\w+`).FindString(testenv.Output(t, "bonnet", "print", "-p", pid, global))
}

func expectLine(t *testing.T, app *testenv.Running, want string) {
	t.Helper()
	if got := app.Send(t, ""); !slices.Equal(got, []string{want}) {
		t.Errorf("the program printed %q, want %q", got, want)
	}
}

func TestCall(t *testing.T) {
	app, pid := startHookFixture(t, hookFixture)
	rex, dog := objectAddress(t, pid, "rex"), objectAddress(t, pid, "dog")
	for _, c := range []struct {
		args   string // Split at each |.
		status int
		want   string
	}{
		{"App.add|-5|010", 0, `^result: Int = 5\n$`},
		{"App.greet|Zoë, whose name is not small|--json", 0, `"type":"Swift.String".*"value":"Hello, Zoë, whose name is not small".*"storage":"native"`},
		{"App.card|41", 0, `(?s)"Ann".*"Oslo".*= 41`},
		{`App.describe|Card(name: "A", town: "B\u{e9}", age: 1)|(-1, 300, true, 1.5)|2.5|.tooLarge(7)`, 0, `"Bé -1 300 true 1.5 2.5 tooLarge\(7\)"`},
		{"App.many|1|b|c|d|-2|0.5", 0, `"1bcd-2 0.5"`},
		{`App.append|c|["a", "b"]`, 0, `(?s)to: \[String\].*"a".*"b".*"c"`},
		{"App.check|3", 0, `= 3\n`},
		{"App.check|12", 1, `(?s)thrown: App.Failure = .tooLarge.*12`},
		{"App.Animal.speak|3|--self|" + dog, 0, `"Rex speaks 3"`},
		{"App.Animal.name|--borrows|--self|" + rex, 0, `"Rex"`},
		{"App.Animal.kind", 0, `"Animal"`},
		{"App.Leash.init|" + rex, 0, `(?s)App.Leash at .*strong 2`},
		{"App.favourite", 0, `at ` + rex + `  \(strong 2`}, // So nothing above has leaked it.
		{"App.Point.scaled|2|--self|(1, 2)", 0, `(?s)x: Double = 2.0.*y: Double = 4.0\n$`},
		{"App.Point.move|2|--self|(1, 2)", 0, `(?s)self: App.Point.*x: Double = 3.0`},
		{"ceil|6.7|--signature|(Double) -> Double", 0, `= 7.0\n`},
		{"pow|2|10|--signature|(Double, Double) -> Double", 0, `= 1024.0\n`},
		{"atoi|-42|--signature|(UnsafePointer<CChar>) -> CInt", 0, `= -42\n`},
		{"App.apply|floor|6.7", 0, `= 6.0\n`},
		{"App.apply|App.twice|4", 0, `= 8.0\n`},
		{"App.forever|--timeout|300ms", 3, `has not (returned|started) after 300ms`},

		{"App.twice|1", 1, `(?s)could be any.*Swift.Int.*Swift.Double`},
		{"App.nothing", 1, `no function is called`},
		{"App.generic|1", 2, `it is generic`},
		{"ceil|1", 2, `--signature`},
		{"App.add|1", 2, `takes 2 arguments`},
		{"App.add|1|1.5", 2, `argument 2: "1.5" is not a Swift.Int`},
		{"App.apply|App.negate|4", 2, `0 of these have that type`},
		{"App.Animal.speak|1", 2, `--self`},
		{"App.Animal.speak|1|--self|0x10", 2, `0x10`},
	} {
		expectRun(t, append([]string{"call", "-p", pid}, strings.Split(c.args, "|")...), c.status, c.want)
	}
	expectLine(t, app, unhooked)
}

func TestCallOfAConsumingMethodFreesNothing(t *testing.T) {
	app, pid := startHookFixture(t, hookFixture)
	dog := objectAddress(t, pid, "dog")
	collar := regexp.MustCompile(`0x\w+`).FindString(testenv.Output(t, "bonnet", "call", "-p", pid, "App.collarAddress"))
	for _, args := range [][]string{
		{"App.Animal.leave", "--self", dog},
		{"App.Collar.drop", "--self", "(" + dog + ")"},
		{"App.Collar.drop", "--self", collar},
	} {
		expectRun(t, append([]string{"call", "-p", pid}, args...), 0, `(?s)"Rex".*consuming`)
		expectRun(t, []string{"print", "-p", pid, "dog"}, 0, `strong 2\b`) // The global's and the collar's.
	}
	expectLine(t, app, unhooked)
}

// startHook returns once bonnet has reported that the hook is in place.
func startHook(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command("bonnet", append([]string{"hook", "--json"}, args...)...)
	var messages strings.Builder
	cmd.Stderr = &messages
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(out).ReadString('\n')
	}
	if err != nil {
		t.Fatalf("%s: %v, %v: %s", args, err, cmd.Wait(), &messages)
	}
	return cmd
}

func TestHook(t *testing.T) {
	app, pid := startHookFixture(t, hookFixture)
	library := testenv.Build(t, hookLibrary)
	for _, c := range []struct{ args, from, to string }{
		{`-r|App.add\(|--with|App.subtract`, "|8|", "|2|"},
		{"-r|App.greet|--with|" + library + ":Fix.greet|--original|Fix.original", "Bob", "Bob!"},
		{"-r|App.greet|--return|A greeting that is not small", "Hello, Bob", "A greeting that is not small"},
		{`-r|App.card|--return|("A", "Rome", 1)`, "Oslo", "Rome"},
		{"-r|App.favourite|--return|" + objectAddress(t, pid, "tom"), "|Rex|", "|Tom|"},
		{"-r|speak|--slot|--with|App.Animal.shout|--original|App.Animal.original", "Rex speaks 1", "REX SPEAKS 1"},
		{"-r|speak|--slot|--class|Dog|--return|Woof", "Rex speaks 2", "Woof"},
		{"-r|Square.area|--slot|--with|App.Square.perimeter", "18.0", "24.0"},
		{"-r|App.Square.description|--slot|--return|round", "a square", "round"},
		{"--closure|handler|--with|App.negate", "|11|", "|-1|"},
		{"--closure|handler|--with|App.doubled|--original|App.placeholder", "|11|", "|22|"},
	} {
		cmd := startHook(t, append([]string{"-p", pid}, strings.Split(c.args, "|")...)...)
		expectLine(t, app, strings.Replace(unhooked, c.from, c.to, 1))
		_ = cmd.Process.Signal(syscall.SIGTERM) // Wait says if it had failed.
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s: %v", c.args, err)
		}
		expectLine(t, app, unhooked)
	}

	killed := startHook(t, "-p", pid, "-r", `App.add\(`, "--return", "0")
	_, _ = killed.Process.Kill(), killed.Wait()
	expectLine(t, app, strings.Replace(unhooked, "|8|", "|0|", 1))
	expectRun(t, []string{"call", "-p", pid, "App.add", "1", "2"}, 0, `(?s)removed.*= 3\n`)

	for args, want := range map[string]string{
		"-r|App.twice|--return|1":                      `(?s)2 functions match.*Swift.Int.*Swift.Double`,
		"-r|App.greet|--with|App.twice":                `(?s)signature differs.*Swift.Int.*signature differs.*Swift.Double`,
		"-r|App.negate|--with|App.negate":              `same code`,
		"-r|App.negate|--return|yes":                   `not a Swift.Int`,
		"-r|App.generic|--return|1":                    `it is generic`,
		"-r|App.greet|--with|/nowhere/libNone.so:None": `No such file`,
		"--closure|handlers[0]|--return|1":             `generic container`,
		"--closure|rex|--return|1":                     `not a stored Swift closure`,
	} {
		expectRun(t, append([]string{"hook", "-p", pid, "--for", "1ms"}, strings.Split(args, "|")...), 2, want)
	}
	expectLine(t, app, unhooked)

	expectRun(t, []string{"hook", "-r", "App.greet", "--with", library + ":Fix.greet", "--original", "Fix.original", "--", app.Path},
		0, `(?s)Cannot tell.*no DWARF.*Hello, Bob!\|8`)
}

func TestResilientTypesAreRefused(t *testing.T) {
	const structs = `public struct Open { public var x: Int; public var s: String }
public struct Closed { private var x = 1; public func get() -> Int { x } }
@frozen public struct Fixed { public var x = 2 }
public func open(_ o: Open) -> Int { o.x }
public func fixed(_ f: Fixed) -> Int { f.x }
`
	library := func(module, source string, flags ...string) string {
		return testenv.Build(t, testenv.Fixture{
			Text: map[string]string{"kit.swift": source}, Module: module, Kind: testenv.Library, Optimize: true, Flags: flags,
		})
	}
	const evolution = "-enable-library-evolution"
	libraries := []string{
		library("Kit", "public enum Size { case small }\npublic func count(_ size: Size) -> Int { 1 }", evolution),
		library("Evolving", structs, evolution), library("Plain", structs),
	}
	app := testenv.Start(t, testenv.Build(t, hookFixture), []string{"LD_PRELOAD=" + strings.Join(libraries, ":")})
	for args, status := range map[string]int{
		"Kit.count|.small": 2, `Evolving.open|(7, "")`: 2, "Evolving.Closed.get|--self|(7)": 2,
		"Evolving.fixed|(7)": 0, `Plain.open|(7, "")`: 0, "Plain.Closed.get|--self|(7)": 0,
	} {
		want := map[int]string{0: `= 7\n`, 2: `library evolution`}[status]
		expectRun(t, append([]string{"call", "-p", strconv.Itoa(app.PID)}, strings.Split(args, "|")...), status, want)
	}
}

func TestHookListsWhatItMisses(t *testing.T) {
	path := testenv.Build(t, testenv.Fixture{Sources: []string{"../../hook/testdata/missed.swift"}, Optimize: true, Debug: true})
	expectRun(t, []string{"hook", "-r", "App.small", "--return", "0", "--", path}, 0, `inlined at .*missed.swift:7 in App.caller`)
	expectRun(t, []string{"hook", "-r", "Counter.next", "--slot", "--return", "0", "--", path}, 0, `devirtualised at .*missed.swift:8 in App.direct`)
}
