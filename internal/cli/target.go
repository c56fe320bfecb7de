package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/process"
)

// target holds the flags that name a running process, or find a core's binaries.
type target struct {
	pid     int
	core    string
	options process.CoreOptions
}

func (t *target) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVarP(&t.pid, "pid", "p", 0, "read the running process `PID`, in place of a core")
	flags.StringVar(&t.options.Executable, "exe", "", "take the core's program from `FILE`")
	flags.StringVar(&t.options.Sysroot, "sysroot", "", "look for the core's binaries as if `DIR` were the root")
}

// take takes CORE from the front of args unless -p was given, and returns the rest.
func (t *target) take(cmd *cobra.Command, args []string) (rest []string, err error) {
	switch live := cmd.Flags().Changed("pid"); {
	case live && t.pid <= 0:
		return nil, usageError(cmd, "-p %d is not a process id", t.pid)
	case live && t.options != process.CoreOptions{}:
		return nil, usageError(cmd, "--exe and --sysroot go with a core; a running process is read through its own root")
	case live:
		return args, nil
	case len(args) == 0:
		return nil, usageError(cmd, "%s needs -p PID or a core file", cmd.Name())
	}
	t.core = args[0]
	return args[1:], nil
}

// only accepts the arguments of a command that takes a TARGET and no more.
func (t *target) only(cmd *cobra.Command, args []string) error {
	rest, err := t.take(cmd, args)
	if err == nil && len(rest) > 0 {
		return usageError(cmd, "%s takes either -p PID or one core file, and also got %q", cmd.Name(), rest[0])
	}
	return err
}

// snapshot opens all of the target's memory. A process is running again when it returns.
func (t *target) snapshot() (*process.Process, error) {
	return t.open(process.Snapshot, process.Options{Progress: copyProgress(), Ready: heap.Ready()})
}

// attach opens the target to read a little of it. A process stays stopped until
// Resume, which must come before any output, as a pager may never read it.
func (t *target) attach() (*process.Process, error) {
	return t.open(process.Attach, process.Options{})
}

func (t *target) open(live func(int, process.Options) (*process.Process, error), opts process.Options) (*process.Process, error) {
	if t.pid != 0 {
		return live(t.pid, opts)
	}
	p, err := process.OpenCore(t.core, t.options)
	if errors.Is(err, os.ErrNotExist) && strings.Trim(t.core, "0123456789") == "" {
		if _, missing := os.Stat(t.core); missing != nil {
			return nil, fmt.Errorf("%w; for a running process, use -p %s", err, t.core)
		}
	}
	return p, err
}

// warnOfProblems names what p lacks, and returns statusDamaged if that is anything.
func warnOfProblems(p *process.Process) error {
	problems := p.Problems()
	for _, problem := range problems {
		warn("%v", problem)
	}
	if len(problems) > 0 {
		return statusDamaged
	}
	return nil
}

// copyProgress returns what draws a bar on a terminal while a long copy lasts.
func copyProgress() func(done, total uint64) {
	if !render.ObeysEscapes(os.Stderr) {
		return nil
	}
	return func(done, total uint64) { drawProgress("copying", done, total) }
}

// drawProgress draws a bar on standard error, and erases it once the work is done.
func drawProgress(activity string, done, total uint64) {
	const width, eraseLine = 30, "\r\x1b[K"
	fmt.Fprint(os.Stderr, eraseLine)
	if done == 0 && total == 1 { // a stage that cannot tell how far it has come
		fmt.Fprintf(os.Stderr, "%s...", activity)
	} else if done < total {
		fmt.Fprintf(os.Stderr, "%s [%-*s] %d%%", activity, width, strings.Repeat("#", int(done*width/total)), done*100/total)
	}
}
