// Package cli is bonnet's command line: flags, streams and exit statuses.
// Each command has a file, which calls an analysis and renders its report.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/memory"
)

// Main runs the command that the process's arguments name, and returns its
// exit status.
func Main() int {
	postponeFirstCollection()
	root := NewRootCommand()
	root.SetArgs(withDefaultCommand(root, os.Args[1:]))
	err := memory.Guard(root.Execute)
	var status exitStatus
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return int(status)
	default:
		warn("%v", err)
		return int(statusUnusable)
	}
}

// NewRootCommand returns the tree of commands, from which the manual is generated too.
func NewRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bonnet",
		Short: "Show what is under the bonnet of a Swift or Haskell program",
		Long: `bonnet shows what is under the bonnet of a Swift or Haskell program, as shipped:
optimised, stripped and not rebuilt. "bonnet FILE" means "bonnet info FILE".

Exit status: 0 done; 1 a negative answer, such as no match; 2 bad usage or
unusable input; 3 a report was printed, but part of the input was damaged.`,
		Example: `  bonnet App
  bonnet dump App --type 'Config'
  bonnet demangle '$s4main1fyyF'`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%v", err) })
	root.AddCommand(
		newAsmCommand(),
		newBreakCommand(),
		newCallCommand(),
		newCostCommand(),
		newDiffCommand(),
		newDumpCommand(),
		newHeapCommand(),
		newHookCommand(),
		newInfoCommand(),
		newDemangleCommand(),
		newLayoutCommand(),
		newLookupCommand(),
		newPrintCommand(),
		newSizeCommand(),
		newTraceCommand(),
		newWebCommand(),
	)
	return root
}

// withDefaultCommand turns "bonnet FILE" into "bonnet info FILE". A word that
// is neither a command nor like a file is left for cobra, which suggests the
// commands that it resembles.
func withDefaultCommand(root *cobra.Command, args []string) []string {
	if _, _, err := root.Find(args); err == nil {
		return args
	}
	switch args[0] {
	case "help", "completion", cobra.ShellCompRequestCmd, cobra.ShellCompNoDescRequestCmd:
		return args // cobra adds these only when it runs
	}
	if _, err := os.Lstat(args[0]); err != nil && !strings.ContainsAny(args[0], `-./\`) {
		return args
	}
	return append([]string{"info"}, args...)
}

// release is set by the linker in release builds.
var release string

func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// warn writes a message to standard error. Messages quote targets, so they are
// escaped.
func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "bonnet:", render.EscapeLines(fmt.Sprintf(format, args...)))
}
