package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The headings under which help lists flags. A command's own come first.
const (
	ownSection    = "Flags"
	inputSection  = "Input"
	outputSection = "Output"
)

const (
	sectionAnnotation = "section"
	helpWidth         = 100
)

func inSection(cmd *cobra.Command, section string, names ...string) {
	for _, name := range names {
		_ = cmd.Flags().SetAnnotation(name, sectionAnnotation, []string{section}) // This fails only for a flag that does not exist.
	}
}

// writeUsage writes the part of a command's help that follows its description.
func writeUsage(cmd *cobra.Command) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  %s\n", usageLine(cmd))
	for _, group := range cmd.Groups() {
		listCommands(&text, cmd, group.Title, group.ID)
	}
	listCommands(&text, cmd, "Commands:", "")
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	for _, section := range []string{ownSection, inputSection, outputSection} {
		if flags := flagsIn(cmd, section); flags.HasAvailableFlags() {
			fmt.Fprintf(&text, "\n%s:\n%s", section, flags.FlagUsagesWrapped(helpWidth))
		}
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "\n'%s COMMAND --help' says more about each.\n", cmd.CommandPath())
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text.String())
	return err
}

// usageLine leaves out cobra's "[flags]", which would follow "-- CMD...".
func usageLine(cmd *cobra.Command) string {
	line := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	if cmd.HasAvailableSubCommands() {
		return line + " COMMAND ..."
	}
	return line
}

func listCommands(text *strings.Builder, parent *cobra.Command, title, group string) {
	var lines []string
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && cmd.IsAvailableCommand() {
			lines = append(lines, fmt.Sprintf("  %-*s %s\n", cmd.NamePadding(), cmd.Name(), cmd.Short))
		}
	}
	if len(lines) > 0 {
		fmt.Fprintf(text, "\n%s\n%s", title, strings.Join(lines, ""))
	}
}

func flagsIn(cmd *cobra.Command, section string) *pflag.FlagSet {
	chosen := pflag.NewFlagSet(section, pflag.ContinueOnError)
	chosen.SortFlags = false
	cmd.Flags().SortFlags = false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if home := append(flag.Annotations[sectionAnnotation], ownSection)[0]; home == section && flag.Name != "help" {
			chosen.AddFlag(flag)
		}
	})
	return chosen
}

// wrapWords lays out a list for a help text.
func wrapWords(words []string) string {
	const width = 78
	lines := []string{" "}
	for _, word := range words {
		if len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
