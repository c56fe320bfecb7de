// Library does the work of one of bonnet's commands through the public packages, with
// their default options, and renders nothing.
//
//	library COMMAND OPERAND...
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/breakpoint"
	"github.com/bonnet/bonnet/call"
	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/hook"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/layouts"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
	"github.com/bonnet/bonnet/process"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/trace"
)

// rows is how many a report holds where the command's text has a limit.
const rows = 20

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: library COMMAND OPERAND...")
	}
	run(os.Args[1], os.Args[2:])
	fmt.Println("done")
}

// run closes nothing that the end of the process frees.
func run(command string, args []string) {
	switch command {
	case "demangle":
		check(new(demangle.Filter).Copy(io.Discard, os.Stdin))
	case "info":
		must(info.Describe(open(args[0])))
	case "lookup":
		must(lookup.Find(open(args[0]), lookup.Query{Match: must(lookup.Regexp(args[1]))}))
	case "dump":
		must(dump.Declarations(open(args[0]), dump.Options{}))
	case "layout":
		must(layouts.Describe(open(args[0]), layouts.Options{Order: layouts.BySize, Brief: true, Limit: rows}))
	case "asm":
		query := asm.Query{Addresses: []memory.Address{must(lookup.ParseAddress(args[1]))}}
		must(must(asm.Select(open(args[0]), query)).Report())
	case "cost":
		must(cost.Rank(open(args[0]), cost.Options{By: cost.ByFunction, Limit: rows}))
	case "size":
		must(size.Measure(open(args[0]), size.Options{By: []size.Key{size.ByModule}, Limit: rows}))
	case "diff":
		must(diff.Builds(open(args[0]), open(args[1]), diff.Options{Limit: rows}))
	case "print":
		p := snapshot(args[0])
		must(must(inspect.Prepare(p, inspect.Options{Type: args[1], Instances: rows})).Run(p))
	case "heap-census":
		openHeap(args[0]).Census(heap.CensusOptions{Limit: rows})
	case "heap-instances":
		must(openHeap(args[0]).Instances(args[1], 0, rows))
	case "heap-top":
		must(must(openHeap(args[0]).Owners()).Top(0, rows))
	case "heap-why":
		must(openHeap(args[0]).Why(args[1], rows))
	case "heap-leaks":
		must(openHeap(args[0]).Leaks(rows))
	case "heap-tasks":
		openHeap(args[0]).Tasks(rows)
	case "heap-diff":
		heap.Compare(openHeap(args[0]).Census(heap.CensusOptions{}), openHeap(args[0]).Census(heap.CensusOptions{}), rows)
	case "heap-save":
		check(snapshot(args[0]).Save(io.Discard))
	case "trace":
		s, finish := launch(args)
		tracer := must(trace.Start(s, trace.Options{}))
		finish()
		must(tracer.Report())
	case "break":
		s, finish := launch(args[1:])
		set := must(breakpoint.Start(s, breakpoint.Options{Match: must(lookup.Regexp(args[0]))}))
		finish()
		set.Report()
	case "hook":
		s := attach(args[0])
		_, err := hook.Install(s, hook.Options{Match: must(lookup.Regexp(args[1])), Signature: args[2], Return: &args[3]})
		check(errors.Join(err, s.Close()))
	case "call":
		s := attach(args[0])
		_, err := call.Run(s, call.Options{Name: args[1], Signature: args[2], Args: args[3:], Timeout: time.Minute})
		check(errors.Join(err, s.Close()))
	default:
		log.Fatalf("there is no command %q", command)
	}
}

func open(path string) *program.Program { return must(program.Open(path, image.Options{})) }

func snapshot(pid string) *process.Process {
	return must(process.Snapshot(must(strconv.Atoi(pid)), process.Options{Ready: heap.Ready()}))
}

func openHeap(pid string) *heap.Heap { return must(heap.Open(snapshot(pid), nil)) }

func attach(pid string) *patch.Session { return must(patch.Attach(must(strconv.Atoi(pid)))) }

// launch starts a program. finish waits for it to end.
func launch(command []string) (s *patch.Session, finish func()) {
	cmd := exec.Command(command[0], command[1:]...)
	s = must(patch.Launch(cmd))
	return s, func() { check(errors.Join(s.Wait(context.Background()), s.Restore(), cmd.Wait())) }
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
