// Summary reads the output of go test -json. It prints each package's result and
// each failure, then the tests that were left out, by reason, and the totals.
// It fails if a test failed, or if CI is set and a test other than a slow one was left out.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/internal/testenv"
)

func main() {
	log.SetFlags(0)
	if err := summarize(os.Stdin, os.Stdout, os.Getenv("CI") != ""); err != nil {
		log.Fatal(err)
	}
}

// event is a line of go test -json; see go doc cmd/test2json.
type event struct{ Action, Package, Test, Output string }

type testID struct{ pkg, name string }

type summary struct {
	out                     io.Writer
	running                 map[testID][]string // the output so far of each unfinished test
	leftOut                 map[string][]string // tests by reason
	passed, failed, skipped int
	broken                  bool // some package failed, be it outside any test
}

func summarize(in io.Reader, out io.Writer, ci bool) error {
	s := summary{out: out, running: map[testID][]string{}, leftOut: map[string][]string{}}
	for events := json.NewDecoder(in); events.More(); {
		var e event
		if err := events.Decode(&e); err != nil {
			return fmt.Errorf("reading go test -json: %w", err)
		}
		if e.Test == "" {
			s.packageEvent(e)
		} else {
			s.testEvent(e)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(s.leftOut)) {
		fmt.Fprintf(out, "\nLeft out (%s):\n    %s\n", reason, strings.Join(s.leftOut[reason], "\n    "))
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d skipped\n", s.passed, s.failed, s.skipped)

	switch {
	case s.broken || s.failed > 0:
		return errors.New("FAIL")
	case ci && s.skipped > len(s.leftOut[testenv.SlowReason]):
		return errors.New("FAIL: under CI, only slow tests may be left out")
	}
	return nil
}

func (s *summary) packageEvent(e event) {
	if e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n") {
		fmt.Fprint(s.out, e.Output)
	}
	if e.Action != "fail" {
		return
	}
	s.broken = true
	// A timeout or a crash ends no test, and its report is in the output of one that was running.
	for id, output := range s.running {
		if id.pkg == e.Package {
			fmt.Fprintf(s.out, "--- UNFINISHED: %s\n%s", id.name, strings.Join(output, ""))
		}
	}
}

func (s *summary) testEvent(e event) {
	id := testID{e.Package, e.Test}
	switch e.Action {
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") {
			s.running[id] = append(s.running[id], e.Output)
		}
		return
	case "pass":
		s.passed++
	case "fail":
		s.failed++
		fmt.Fprint(s.out, strings.Join(s.running[id], ""))
	case "skip":
		s.skipped++
		reason := skipReason(s.running[id])
		_, pkg, _ := strings.Cut(e.Package, "/bonnet/")
		s.leftOut[reason] = append(s.leftOut[reason], pkg+" "+e.Test)
	default:
		return
	}
	delete(s.running, id)
}

var loggedLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

// skipReason returns the last message that a skipped test logged.
func skipReason(output []string) string {
	for _, line := range slices.Backward(output) {
		if match := loggedLine.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return "no reason given"
}
