package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// An exitStatus ends a command that has already said all that it has to say.
// Any other error is printed, and ends it with statusUnusable.
type exitStatus int

const (
	statusNegative exitStatus = 1 // no match, leaks found, a gate tripped
	statusUnusable exitStatus = 2 // bad usage or unusable input
	statusDamaged  exitStatus = 3 // the report lists input that could not be read
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError reports a misuse of cmd, and where to read its right use.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s\nSee '%s --help'.", fmt.Sprintf(format, args...), cmd.CommandPath()) //nolint:revive // printed as is, never wrapped
}

// oneFile accepts the arguments of a command that takes a FILE and no more.
func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usageError(cmd, "%s takes one FILE, and got %d", cmd.Name(), len(args))
	}
	return nil
}
