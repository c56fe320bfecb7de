package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

// startWeb returns the address that bonnet web prints. Ctrl-C must end it cleanly.
func startWeb(t *testing.T, args ...string) string {
	cmd := exec.Command("bonnet", append([]string{"web"}, args...)...)
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func buildPlantedForWeb(t *testing.T) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"../swift/objects/testdata/planted.swift"}, Optimize: true, Strip: true})
}

func TestWebTakesEachKindOfSubject(t *testing.T) {
	planted := testenv.Start(t, buildPlantedForWeb(t), nil)
	type subject struct {
		HasHeap  bool `json:"has_heap"`
		IsSource bool `json:"is_source"`
	}
	for argument, want := range map[string]subject{
		"../../examples/shop":            {},
		"../../examples/shop.swift":      {IsSource: true},
		"-p" + strconv.Itoa(planted.PID): {HasHeap: true},
		planted.Core(t):                  {HasHeap: true},
	} {
		response, err := http.Get(strings.Replace(startWeb(t, argument, "--no-open"), "/?", "/api/subject?", 1))
		if err != nil {
			t.Fatal(err)
		}
		var got subject
		if err := json.NewDecoder(response.Body).Decode(&got); err != nil || got != want {
			t.Errorf("%s: got %+v and %v", argument, got, err)
		}
		_ = response.Body.Close()
	}
}

func TestWebKeepsItsTokenOffTheBrowsersCommandLine(t *testing.T) {
	opener := filepath.Join(t.TempDir(), "opener")
	if err := os.WriteFile(opener, []byte("#!/bin/sh\nprintf %s \"$1\" >\"$0.pipe\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mkfifo(opener+".pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BROWSER", opener)
	printed := startWeb(t, "../../examples/shop")
	opened, err := os.ReadFile(opener + ".pipe")
	if err != nil || string(opened) == printed {
		t.Fatalf("the browser was given %s, with %v", opened, err)
	}
	response, err := http.Get(string(opened))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if arrived := response.Request.URL.String(); arrived != printed {
		t.Errorf("it arrives at %s, not %s", arrived, printed)
	}
}

func TestWebAnswersAsTheCommandsDo(t *testing.T) {
	const file, name = "../../examples/shop", "$s4Shop4CartC5totalSiyF"
	core := testenv.Start(t, buildPlantedForWeb(t), nil).Core(t)
	ofFile, ofCore := startWeb(t, file, "--no-open"), startWeb(t, core, "--no-open")
	for _, c := range []struct {
		server, endpoint, parameters string
		args                         []string
	}{
		{ofFile, "info", "", []string{file}},
		{ofFile, "dump", "", []string{file}},
		{ofFile, "layout", "", []string{file}},
		{ofFile, "asm", "", []string{file}},
		{ofFile, "cost", "", []string{file}},
		{ofFile, "size", "", []string{file}},
		{ofFile, "lookup", "&name=" + name, []string{file, "--name", name}},
		{ofFile, "demangle", "&name=" + name, []string{name}},
		{ofCore, "print", "&type=Kept", []string{core, "--type", "Kept"}},
		{ofCore, "heap/census", "", []string{core}},
		{ofCore, "heap/instances", "&type=Kept&limit=0", []string{core, "Kept"}},
		{ofCore, "heap/top", "", []string{core}},
		{ofCore, "heap/why", "&subject=Kept", []string{core, "Kept"}},
		{ofCore, "heap/leaks", "", []string{core}},
		{ofCore, "heap/tasks", "", []string{core}},
	} {
		response, err := http.Get(strings.Replace(c.server, "/?", "/api/"+c.endpoint+"?", 1) + c.parameters)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		// Leaks have an exit status of their own, and a failure prints no report.
		want, _ := exec.Command("bonnet", slices.Concat(strings.Split(c.endpoint, "/"), c.args, []string{"--json"})...).Output()
		got, want = bytes.ReplaceAll(got, []byte("\n"), nil), bytes.ReplaceAll(want, []byte("\n"), nil)
		if !bytes.Equal(got, want) {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			from := max(same-60, 0)
			t.Errorf("%s differs at byte %d:\n got %.200s\nwant %.200s", c.endpoint, same, got[from:], want[from:])
		}
	}
}
