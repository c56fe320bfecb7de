// Package web serves bonnet's reports to one browser on this machine. The server
// adds nothing to them but paging, and the page in page/ only draws them.
package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

// A Subject is what a server shows. It must stay open for as long as the server.
type Subject struct {
	Name    string           // As the user gave it.
	Program *program.Program // Of a process, its executable.
	Source  *compiler.Source // A file to follow as it is saved, in place of Program.
	Process *process.Process // nil unless there is a heap to show.
	Search  program.Search
}

// A Server shows one subject, at an address that only its starter knows.
type Server struct {
	listener net.Listener
	guard    *guard
	api      *api
}

// Listen opens a port of 127.0.0.1, or any free one if port is 0.
func Listen(subject Subject, port uint16) (*Server, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
	if err != nil {
		return nil, fmt.Errorf("cannot serve: %w", err)
	}
	return &Server{listener, newGuard(listener.Addr().(*net.TCPAddr).Port), newAPI(subject)}, nil
}

// URL returns the page's address, with its token.
func (s *Server) URL() string { return s.urlWith(s.guard.token) }

// LaunchURL returns an address that leads to [Server.URL] once. It is for a command
// line, which every user of the machine can read.
func (s *Server) LaunchURL() string { return s.urlWith(s.guard.launchToken) }

func (s *Server) urlWith(token string) string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), token)
}

// Serve answers requests until ctx ends, and returns once none is reading the subject.
func (s *Server) Serve(ctx context.Context) error {
	mux := http.NewServeMux()
	servePage(mux, s.guard.token)
	s.api.serve(mux)
	server := &http.Server{Handler: s.guard.around(mux), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	if err := server.Serve(s.listener); ctx.Err() == nil {
		return err
	}
	_ = server.Close() // It would only complain of the listener.
	s.api.finish()
	return nil
}
