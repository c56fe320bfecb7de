package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/value"
)

// The flags that several commands take are declared here, or with [input], [output],
// [target] and [symbolFlags], so that each has one spelling, default and meaning.

const usualLimit = 20

// addLimitFlag adds -n, whose default is all rows in a report that a program will read.
func addLimitFlag(cmd *cobra.Command, limit *int) {
	addCountFlag(cmd, limit, "limit", "n", usualLimit, "show `N` rows of each list, or 0 for all; without -n, JSON has all")
	inSection(cmd, outputSection, "limit")
	beforeRun(cmd, func() error {
		for _, format := range []string{"json", "csv", "sarif"} {
			if chosen, _ := cmd.Flags().GetBool(format); chosen && !cmd.Flags().Changed("limit") { // cmd may lack the flag.
				*limit = 0
			}
		}
		return nil
	})
}

func addModuleFlag(cmd *cobra.Command, modules *[]string) {
	cmd.Flags().StringSliceVar(modules, "module", nil, "keep only what belongs to these `MODULES`")
}

func addDebugFileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "debug-file", "", "take symbols and lines from the dSYM or debug file at `PATH`")
	inSection(cmd, inputSection, "debug-file")
}

func addSysrootFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "sysroot", "", "look for the files that the input names as if `DIR` were the root")
	takeFolder(cmd, "sysroot")
	inSection(cmd, inputSection, "sysroot")
}

func addPIDFlag(cmd *cobra.Command, pid *int) {
	cmd.Flags().IntVarP(pid, "pid", "p", 0, "work on the running process `PID`")
	restrict(cmd, "pid", func(text string) error {
		if n, err := strconv.ParseInt(text, 10, 32); err != nil || n <= 0 {
			return fmt.Errorf("%q is not a process id; pgrep finds one by name", text)
		}
		return nil
	})
	inSection(cmd, inputSection, "pid")
}

func addForFlag(cmd *cobra.Command, duration *time.Duration) {
	addDurationFlag(cmd, duration, "for", 0, "go on for `TIME`, such as 10s, and then stop")
}

func addTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	addDurationFlag(cmd, timeout, "timeout", 10*time.Second, "wait at most `TIME` for code that is run in the program")
}

func addSignatureFlag(cmd *cobra.Command, signature *string) {
	cmd.Flags().StringVar(signature, "signature", "", "give the `TYPE` of a C function, as Swift spells it")
}

func addProfileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "pprof", "", "also write a profile for pprof to `FILE`")
	restrict(cmd, "pprof", func(path string) error {
		if path == "-" {
			return errors.New("a profile needs a file of its own")
		}
		return checkDestination(path)
	})
	inSection(cmd, outputSection, "pprof")
}

// addValueFlags adds those that say how much of a value to show.
func addValueFlags(cmd *cobra.Command, limits *value.Limits) {
	addCountFlag(cmd, &limits.Depth, "depth", "", 8, "open `N` levels of a value, or 0 for all")
	addCountFlag(cmd, &limits.Elements, "length", "", 100, "show `N` elements of a collection, or 0 for all")
	addCountFlag(cmd, &limits.Text, "string-length", "", 4096, "show `N` bytes of a string, or 0 for all")
	inSection(cmd, outputSection, "depth", "length", "string-length")
}
