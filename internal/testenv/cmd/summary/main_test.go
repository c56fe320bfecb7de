package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestSummarize(t *testing.T) {
	const pkg = "example.org/bonnet/image"
	logs := func(message, ending string) []event {
		return []event{{"output", pkg, "TestA", "    a_test.go:7: " + message + "\n"}, {ending, pkg, "TestA", ""}}
	}
	for _, test := range []struct {
		name     string
		events   []event
		ci, fail bool
		want     string
	}{
		{"pass", logs("chatter", "pass"), true, false, "1 passed, 0 failed, 0 skipped"},
		{"failure", logs("got 3", "fail"), false, true, "a_test.go:7: got 3"},
		{"skip", logs("no swiftc", "skip"), false, false, "Left out (no swiftc):\n    image TestA"},
		{"skip under CI", logs("no swiftc", "skip"), true, true, "1 skipped"},
		{"slow under CI", logs(testenv.SlowReason, "skip"), true, false, "scripts/test --slow"},
		{"timeout", []event{{"output", pkg, "TestA", "panic: test timed out\n"}, {"fail", pkg, "", ""}}, false, true, "timed out"},
		{"build error", []event{{"build-output", "", "", "a.go:1: oops\n"}, {"fail", pkg, "", ""}}, false, true, "oops"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var in, out bytes.Buffer
			for _, e := range test.events {
				if err := json.NewEncoder(&in).Encode(e); err != nil {
					t.Fatal(err)
				}
			}
			err := summarize(&in, &out, test.ci)
			if (err != nil) != test.fail || !strings.Contains(out.String(), test.want) {
				t.Errorf("got error %v and:\n%s\nwant failure %v and %q", err, &out, test.fail, test.want)
			}
		})
	}
}
