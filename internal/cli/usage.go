package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError reports a misuse of cmd, and where to read its right use.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nSee '%s --help'.", message(format, args...), cmd.CommandPath()) //nolint:revive // printed as is, never wrapped
}

// commandName returns what follows "bonnet", such as "heap top".
func commandName(cmd *cobra.Command) string {
	return strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
}

// someFile accepts the arguments of a command that takes a FILE, and checks the rest itself.
func someFile(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usageError(cmd, "%s needs a FILE", commandName(cmd))
	}
	return nil
}

// oneFile accepts the arguments of a command that takes a FILE and no more.
func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return usageError(cmd, "%v", surplus(cmd, "one FILE", args[1]))
	}
	return someFile(cmd, args)
}

// surplus reports an argument beyond those that cmd takes.
func surplus(cmd *cobra.Command, takes, extra string) error {
	return fmt.Errorf("%s takes %s, and also got %q", commandName(cmd), takes, extra)
}

// flagError rewords what pflag says of a flag that it cannot read.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			return unknownFlag(cmd, "-"+letters)
		}
		return unknownFlag(cmd, "--"+unknown.GetSpecifiedName())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return valueNeeded(cmd, bare.GetFlag())
	}
	bad, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return usageError(cmd, "%v", err)
	}
	name, text := bad.GetFlag().Name, bad.GetValue()
	switch {
	case errors.Is(err, strconv.ErrRange):
		return usageError(cmd, "--%s: %s is out of range", name, text)
	case bad.GetFlag().Value.Type() == "bool":
		return usageError(cmd, "--%s: %q is neither true nor false", name, text)
	case errors.Is(err, strconv.ErrSyntax):
		return usageError(cmd, "--%s: %q is not a number that it can take", name, text)
	}
	return usageError(cmd, "--%s: %v", name, bad.Unwrap())
}

func valueNeeded(cmd *cobra.Command, flag *pflag.Flag) error {
	placeholder, _ := pflag.UnquoteUsage(flag)
	return usageError(cmd, "--%s needs its %s", flag.Name, placeholder)
}

func unknownFlag(cmd *cobra.Command, given string) error {
	var near []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && resembles(strings.TrimLeft(given, "-"), flag.Name) {
			near = append(near, "--"+flag.Name)
		}
	})
	return usageError(cmd, "unknown flag: %s%s", given, didYouMean(near))
}

// unknownCommand suggests from all that is under parent, so that "leaks" finds "heap leaks".
func unknownCommand(parent *cobra.Command, given string) error {
	var near []string
	for pending := slices.Clone(parent.Commands()); len(pending) > 0; pending = pending[1:] {
		if cmd := pending[0]; cmd.IsAvailableCommand() {
			if pending = append(pending, cmd.Commands()...); resembles(given, cmd.Name()) {
				near = append(near, commandName(cmd))
			}
		}
	}
	what := "no command or file is called"
	if parent.HasParent() {
		what = commandName(parent) + " has no command"
	}
	return usageError(parent, "%s %q%s", what, given, didYouMean(near))
}

// helpOrRefuse is the work of a command that only holds others.
func helpOrRefuse(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	return unknownCommand(cmd, args[0])
}

func didYouMean(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "; did you mean " + inWords(words, "or") + "?"
}

// resembles reports whether given is the start of word, or a slip or two away from it.
func resembles(given, word string) bool {
	const shortestPrefix, lettersForSlip = 3, 6
	given = strings.ToLower(given)
	return len(given) >= shortestPrefix && strings.HasPrefix(word, given) || withinSlips(given, word, 1+len(word)/lettersForSlip)
}

// withinSlips reports whether a becomes b with at most n letters added, dropped, changed or swapped.
func withinSlips(a, b string, n int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || n == 0 {
		return len(a)+len(b) <= n
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && withinSlips(a[2:], b[2:], n-1) ||
		withinSlips(a[1:], b[1:], n-1) || withinSlips(a[1:], b, n-1) || withinSlips(a, b[1:], n-1)
}
