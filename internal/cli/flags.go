package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A checkedValue is a flag's value that is refused as soon as it is read, so that a
// bad one costs no work and gets the same message from every command.
type checkedValue struct {
	pflag.Value
	check func(text string) error
}

func (v checkedValue) Set(text string) error {
	if err := v.check(text); err != nil {
		return err
	}
	return v.Value.Set(text)
}

// restrict makes a flag of cmd refuse what check refuses.
func restrict(cmd *cobra.Command, name string, check func(text string) error) {
	flag := cmd.Flags().Lookup(name)
	flag.Value = checkedValue{flag.Value, check}
	// Help shows the default of an unfamiliar type unless it is empty or 0.
	if flag.DefValue = strings.Trim(flag.DefValue, "[]"); flag.DefValue == "0s" {
		flag.DefValue = ""
	}
}

// offer has the shell complete a flag with words.
func offer[Word ~string](cmd *cobra.Command, name string, words ...Word) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(asStrings(words), cobra.ShellCompDirectiveNoFileComp))
}

// enumerate makes a flag take only these words, and has the shell complete them.
func enumerate[Word ~string](cmd *cobra.Command, name string, words ...Word) {
	offer(cmd, name, words...)
	isList := cmd.Flags().Lookup(name).Value.Type() == "stringSlice"
	restrict(cmd, name, func(text string) error {
		given := []string{text}
		if isList {
			given = strings.Split(text, ",")
		}
		for _, word := range given {
			if !slices.Contains(words, Word(word)) {
				return fmt.Errorf("%q is not one of %s", word, inWords(asStrings(words), "and"))
			}
		}
		return nil
	})
}

func asStrings[Word ~string](words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return texts
}

// beforeRun adds a step between the reading of cmd's flags and its work.
func beforeRun(cmd *cobra.Command, step func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return step()
	}
}

// exclusive lets at most one of some flags be given. Cobra's own message for this is hard to read.
func exclusive(cmd *cobra.Command, names ...string) {
	beforeRun(cmd, func() error {
		given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !cmd.Flags().Changed(name) })
		if len(given) > 1 {
			return usageError(cmd, "--%s and --%s do not go together", given[0], given[1])
		}
		return nil
	})
}

func addCountFlag(cmd *cobra.Command, count *int, name, short string, usual int, usage string) {
	cmd.Flags().IntVarP(count, name, short, usual, usage)
	restrict(cmd, name, func(text string) error {
		n, err := strconv.ParseInt(text, 0, 0)
		if n < 0 {
			return errors.New("a count cannot be negative")
		}
		return err
	})
}

func addDurationFlag(cmd *cobra.Command, duration *time.Duration, name string, usual time.Duration, usage string) {
	cmd.Flags().DurationVar(duration, name, usual, usage)
	restrict(cmd, name, func(text string) error {
		if d, err := time.ParseDuration(text); err != nil || d <= 0 {
			return fmt.Errorf("%q is not a time above zero, such as 10s or 5m", text)
		}
		return nil
	})
}

// takeFolder makes a flag take only a folder that exists.
func takeFolder(cmd *cobra.Command, name string) {
	_ = cmd.MarkFlagDirname(name) // This fails only for a flag that does not exist.
	restrict(cmd, name, checkFolder)
}

func checkFolder(path string) error {
	if found, err := os.Stat(path); path != "" && (err != nil || !found.IsDir()) {
		return fmt.Errorf("%s is not a folder", path)
	}
	return nil
}

// checkDestination refuses a path at which no file could be written.
func checkDestination(path string) error {
	if found, err := os.Stat(path); err == nil && found.IsDir() {
		return fmt.Errorf("%s is a folder; name a file in it", path)
	} else if err != nil && checkFolder(filepath.Dir(path)) != nil {
		return fmt.Errorf("cannot write %s, as there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}
