package cli

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestHeapReports(t *testing.T) {
	planted := testenv.Build(t, testenv.Fixture{Sources: []string{"../swift/objects/testdata/planted.swift"}, Optimize: true, Strip: true})
	dir := t.TempDir()
	places := strings.NewReplacer(
		"LEAKY", strconv.Itoa(testenv.Start(t, planted, nil).PID),
		"SOUND", strconv.Itoa(testenv.Start(t, planted, nil, "list", "5000").PID),
		"DIR/", dir+string(filepath.Separator),
	)
	for _, c := range []struct {
		command string
		status  int
		want    string
	}{
		{"census -p LEAKY --strings", 0, `(?s) 100  App\.LostParent\n.*Resident size.*Swift objects.* 30  "the same text`},
		{"census -p LEAKY --json", 0, `"pause_ms":[\d.]+,.*\{"type":"App\.LostChild","count":100,"bytes":\d+\}`},
		{"census -p LEAKY -n 1", 0, `\d+ more types`},
		{"instances -p SOUND Kept -n 2", 0, `(?s)^5,001 instances of App\.Kept.*\n0x\w+ +\d+ B +.*next: .*4,999 other instances`},
		{"instances -p SOUND Kept --json --offset 5000", 0, `"objects":\[\{"address":"0x\w+","bytes":\d+,"preview":"[^{]*"\}\],"rest":\{"rows":5000,`},
		{"instances -p SOUND Missing", 1, `no object of a type named Missing`},
		{"leaks -p LEAKY", 1, `100 x  App\.LostChild --parent--> App\.LostParent --child--> App\.LostChild\n.*100 App\.LostPayload.*\n +Making App\.LostChild\.parent or App\.LostParent\.child weak`},
		{"leaks -p LEAKY", 1, `(?s)Capturing App\.LostHandler weakly.*Suspected.* 4 x  App\.LostRetained\n`},
		{"leaks -p LEAKY --json", 1, `"findings":\[\{"kind":"slice"`},
		{"leaks -p SOUND", 0, `^No leaks among`},
		{"leaks -p SOUND --json", 0, `"types":\[\],.*"cycles":\[\],.*"findings":\[\]`},
		{"top -p SOUND --pprof DIR/profile", 0, ` 5,000  0x\w+ +list: App\.Kept\n`},
		{"top -p SOUND --under 0x10", 2, `no object at 0x10 that is the largest`},
		{"why -p SOUND Kept", 0, `--next--> App\.Kept  \(4,999 times\)`},
		{"why -p LEAKY LostPayload", 0, `leaked through a retain cycle`},
		{"why -p LEAKY Generic", 2, `fits \d types`},
		{"why -p SOUND 0x10", 1, `no object at 0x10`},
		{"tasks -p LEAKY", 0, `^5 tasks`},
		{"tasks -p SOUND", 0, `^No tasks`},
		{"diff -p SOUND --for 1ms", 0, `^No type changed`},
		{"diff -p SOUND", 2, `--for`},
		{"save -p LEAKY -o DIR/leaky", 0, ``},
		{"save -p SOUND -o DIR/sound", 0, ``},
		{"diff DIR/leaky DIR/sound", 0, `\+4,000 +5,001  App\.Kept\n`},
		{"census DIR/sound", 0, ` 5,001  App\.Kept\n`},
		{"top DIR/sound --pprof DIR/sound", 2, `would replace`},
	} {
		args := strings.Fields("heap " + c.command)
		for i, arg := range args {
			args[i] = places.Replace(arg)
		}
		expectRun(t, args, c.status, c.want)
	}
}
