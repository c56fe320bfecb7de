// Package cli is bonnet's command line: flags, streams and exit statuses.
// Each command has a file, which calls an analysis and renders its report.
package cli

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// Main runs the command that the process's arguments name, and returns its
// exit status.
func Main() int {
	err := guarded(func() error { return execute(os.Args[1:]) })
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

func execute(args []string) error {
	var root *cobra.Command
	if len(args) > 0 && args[0] == "demangle" {
		// Scripts run it once for each name, so it does no more than it must to start.
		root = newBareRoot()
		root.AddCommand(newDemangleCommand())
	} else {
		postponeFirstCollection()
		root = NewRootCommand()
	}
	root.SetArgs(withDefaultCommand(root, args))
	return root.Execute()
}

// NewRootCommand returns the tree of commands, from which the manual is generated too.
func NewRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false // They are listed in the order in which a newcomer needs them.
	root := newBareRoot()
	addGroup := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	addGroup("files", "Files (binaries, bundles, archives and Swift source):",
		newInfoCommand(), newLookupCommand(), newDumpCommand(), newLayoutCommand(),
		newAsmCommand(), newCostCommand(), newSizeCommand(), newDiffCommand())
	addGroup("running", "Running programs (print and heap read cores too):",
		newPrintCommand(), newHeapCommand(), newTraceCommand(), newBreakCommand(), newHookCommand(), newCallCommand())
	addGroup("more", "More:", newWebCommand(), newDemangleCommand())
	root.SetHelpCommandGroupID("more")
	root.SetCompletionCommandGroupID("more")
	adoptBuiltIns(root)
	return root
}

func newBareRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "bonnet",
		Short: "Show what is under the bonnet of a Swift or Haskell program",
		Long: `bonnet shows what is under the bonnet of a Swift or Haskell program, as shipped:
optimised, stripped and not rebuilt. Start with "bonnet FILE", which means
"bonnet info FILE".

Exit status: 0 done; 1 a negative answer, such as no match; 2 bad usage or
unusable input; 3 a report was printed, but part of the input was damaged.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	root.SetUsageFunc(writeUsage)
	return root
}

// adoptBuiltIns makes cobra's own commands, and the root, refuse an unknown word as the others do.
func adoptBuiltIns(root *cobra.Command) {
	root.Args, root.RunE = cobra.ArbitraryArgs, helpOrRefuse
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Short = "Print a script with which a shell completes commands and flags"
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, helpOrRefuse
		case "help":
			cmd.RunE = func(_ *cobra.Command, args []string) error {
				topic, rest, err := root.Find(args)
				if err != nil {
					return err
				}
				return helpOrRefuse(topic, rest)
			}
		}
	}
}

// withDefaultCommand turns "bonnet FILE" into "bonnet info FILE". A word that
// is neither a command nor like a file is left alone, to be refused.
func withDefaultCommand(root *cobra.Command, args []string) []string {
	found, _, _ := root.Find(args) // An unknown word finds the root.
	isWord := func(arg string) bool { return !strings.HasPrefix(arg, "-") }
	if found != root || !slices.ContainsFunc(args, isWord) || strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return args
	}
	if _, err := os.Lstat(args[0]); err != nil && !strings.ContainsAny(args[0], `-./\`) {
		return args[:1:1] // The flags are those of the command that was meant.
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
