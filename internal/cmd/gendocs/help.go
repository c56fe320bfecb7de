package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commands returns cmd and all that the help lists under it, each before its own subcommands.
func commands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && sub.Name() != "completion" { // docs/install.md covers that, whose help is cobra's.
			all = append(all, commands(sub)...)
		}
	}
	return all
}

// pageName is the name of a command's man page, and of its anchor in the reference.
func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// arguments returns what follows a command's name in its synopsis.
func arguments(cmd *cobra.Command) string {
	_, after, _ := strings.Cut(cmd.Use, " ")
	if after == "" && cmd.HasAvailableSubCommands() {
		return "COMMAND"
	}
	return after
}

// A block is a run of lines of help: prose to be filled, or indented lines to be kept as they are.
type block struct {
	lines    []string
	verbatim bool
}

func description(cmd *cobra.Command) []block { return blocks(cmp.Or(cmd.Long, cmd.Short+".")) }

func blocks(text string) (all []block) {
	open := false
	for line := range strings.SplitSeq(text, "\n") {
		line, verbatim := strings.CutPrefix(line, "  ")
		switch last := len(all) - 1; {
		case line == "":
			open = false
		case open && all[last].verbatim == verbatim:
			all[last].lines = append(all[last].lines, line)
		default:
			all, open = append(all, block{[]string{line}, verbatim}), true
		}
	}
	return all
}

// An option is a flag as the help shows it.
type option struct {
	names   string // "-o, --output"
	value   string // "FILE", or empty for a switch
	meaning string
}

func options(cmd *cobra.Command) (all []option) {
	add := func(f *pflag.Flag) {
		if f.Hidden || f.Name == "help" {
			return
		}
		o := option{names: "--" + f.Name}
		if f.Shorthand != "" {
			o.names = "-" + f.Shorthand + ", " + o.names
		}
		o.value, o.meaning = pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			o.meaning += " (default " + strings.Trim(f.DefValue, "[]") + ")"
		}
		o.meaning = strings.Join(strings.Fields(o.meaning), " ")
		all = append(all, o)
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	return all
}
