package web_test

import (
	"path/filepath"
	"testing"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/internal/web"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
)

// serve runs a server for the length of the test.
func serve(t testing.TB, subject web.Subject) *web.Server {
	t.Helper()
	server, err := web.Listen(subject, 0)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return server
}

func serveFile(t testing.TB, path string) *web.Server {
	t.Helper()
	return serve(t, web.Subject{Name: filepath.Base(path), Program: opened.Program(t, path)})
}

// serveProcess starts a program that prints "ready", and serves a snapshot of it.
func serveProcess(t testing.TB, path string, args ...string) *web.Server {
	t.Helper()
	p, err := process.Snapshot(testenv.Start(t, path, nil, args...).PID, process.Options{Ready: heap.Ready()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return serve(t, web.Subject{Name: filepath.Base(path), Program: program.New(p.Modules[0].Image), Process: p})
}
