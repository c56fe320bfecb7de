package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/process"
)

// target holds the flags that name a running process, or find a core's binaries.
type target struct {
	pid     int
	core    string
	options process.CoreOptions
}

func (t *target) addFlags(cmd *cobra.Command) {
	t.addProcessFlags(cmd)
	addSysrootFlag(cmd, &t.options.Sysroot)
}

// addProcessFlags is addFlags for a command that has --sysroot already.
func (t *target) addProcessFlags(cmd *cobra.Command) {
	addPIDFlag(cmd, &t.pid)
	cmd.Flags().StringVar(&t.options.Executable, "exe", "", "take the core's program from `FILE`")
	inSection(cmd, inputSection, "exe")
}

// take takes CORE from the front of args unless -p was given, and returns the rest.
func (t *target) take(cmd *cobra.Command, args []string) (rest []string, err error) {
	switch live := cmd.Flags().Changed("pid"); {
	case live && t.options != process.CoreOptions{}:
		return nil, usageError(cmd, "--exe and --sysroot go with a core; a running process is read through its own root")
	case live:
		return args, nil
	case len(args) == 0:
		return nil, usageError(cmd, "%s needs -p PID or a core file", commandName(cmd))
	}
	t.core = args[0]
	return args[1:], nil
}

// only accepts the arguments of a command that takes a TARGET and no more.
func (t *target) only(cmd *cobra.Command, args []string) error {
	rest, err := t.take(cmd, args)
	if err == nil && len(rest) > 0 {
		return usageError(cmd, "%v", surplus(cmd, "either -p PID or one core file", rest[0]))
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
