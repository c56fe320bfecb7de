package web_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/web"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
)

func buildValues(t *testing.T) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"../../inspect/testdata/values.swift"}})
}

func buildPlanted(t *testing.T) string {
	return testenv.Build(t, testenv.Fixture{Sources: []string{"../swift/objects/testdata/planted.swift"}, Optimize: true, Strip: true})
}

func buildThreads(t *testing.T) string {
	return testenv.BuildHaskell(t, testenv.Haskell{Sources: []string{"../ghc/objects/testdata/Threads.hs"}, Strip: true})
}

// snapshot starts a program that prints "ready", and copies it.
func snapshot(t *testing.T, path string, args ...string) *process.Process {
	t.Helper()
	p, err := process.Snapshot(testenv.Start(t, path, nil, args...).PID, process.Options{Ready: heap.Ready()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func serveProcess(t *testing.T, path string, args ...string) *web.Server {
	t.Helper()
	p := snapshot(t, path, args...)
	return serve(t, web.Subject{Name: filepath.Base(path), Program: program.New(p.Modules[0].Image), Process: p})
}

// serveCore is serveProcess by way of a core file.
func serveCore(t *testing.T, path string) *web.Server {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "core"))
	check(err)
	check(errors.Join(snapshot(t, path).Save(file), file.Close()))
	p, err := process.OpenCore(file.Name(), process.CoreOptions{})
	check(err)
	t.Cleanup(func() { _ = p.Close() })
	return serve(t, web.Subject{Name: "core", Program: program.New(p.Modules[0].Image), Process: p})
}

// This is for the race detector above all: each analysis starts while others are under way.
func TestRequestsAtOnceAgree(t *testing.T) {
	questions := map[string]string{
		"info": "", "dump": "&list", "layout": "", "asm": "&context&brief", "cost": "", "size": "", "lookup": "&search=kept",
		"heap/census": "&strings", "heap/top": "", "heap/leaks": "&offset=1", "heap/tasks": "",
	}
	for _, c := range []struct{ path, subject string }{{buildPlanted(t), "Kept"}, {buildThreads(t), "Link"}} {
		server := serveProcess(t, c.path)
		questions["heap/why"], questions["heap/instances"], questions["print"] = "&subject="+c.subject, "&type="+c.subject, "&type="+c.subject
		var requests sync.WaitGroup
		for name, parameters := range questions {
			var answers [2]string
			var pair sync.WaitGroup
			for i := range answers {
				pair.Go(func() {
					response, body := ask(t, apiURL(server, name)+parameters+"&limit=50", nil)
					if answers[i] = body; response.StatusCode != http.StatusOK {
						t.Errorf("%s: got %d: %s", name, response.StatusCode, body)
					}
				})
			}
			requests.Go(func() {
				if pair.Wait(); answers[0] != answers[1] {
					t.Errorf("%s gave both\n%.300s\n%.300s", name, answers[0], answers[1])
				}
			})
		}
		requests.Wait()
	}
}
