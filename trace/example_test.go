package trace_test

import (
	"context"
	"fmt"
	"log"
	"os/exec"

	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/trace"
)

func Example() {
	cmd := exec.Command("./App")
	session, err := patch.Launch(cmd)
	if err != nil {
		log.Print(err)
		return
	}
	defer cmd.Wait() //nolint:errcheck // its status is not wanted here
	defer session.Close()
	tracer, err := trace.Start(session, trace.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer tracer.Close()
	if err := session.Wait(context.Background()); err != nil {
		log.Print(err)
	}
	if report, err := tracer.Report(); err == nil {
		for _, row := range report.Types {
			fmt.Println(row.Allocations, row.Type)
		}
	}
}
