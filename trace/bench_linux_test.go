package trace_test

import (
	"errors"
	"os/exec"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/trace"
)

// BenchmarkStart measures the fixed cost of a trace, on a program that does next to nothing.
func BenchmarkStart(b *testing.B) {
	path := testenv.Build(b, testenv.Fixture{Sources: []string{"../bench/testdata/churn.swift"}, Optimize: true})
	for b.Loop() {
		cmd := exec.Command(path, "2", "1")
		session, err := patch.Launch(cmd)
		if err != nil {
			b.Fatal(err)
		}
		tracer, err := trace.Start(session, trace.Options{})
		if err == nil {
			err = session.Wait(b.Context())
		}
		if err == nil {
			_, err = tracer.Report()
			tracer.Close()
		}
		if err = errors.Join(err, session.Close(), cmd.Wait()); err != nil {
			b.Fatal(err)
		}
	}
}
