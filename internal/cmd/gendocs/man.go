package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// An edition is what the foot of a man page says.
type edition struct{ version, date string }

// manPage returns a command's page, in the macros of man(7).
func manPage(cmd *cobra.Command, e edition) string {
	var page strings.Builder
	name := pageName(cmd)
	fmt.Fprintf(&page, ".TH %s 1 %s \"bonnet %s\" \"bonnet manual\"\n", roff(strings.ToUpper(name)), e.date, e.version)
	page.WriteString(".nh\n.ad l\n") // A flag must not be hyphenated.
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", roff(name), roff(cmd.Short))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.B %s\n%s\n", roff(cmd.CommandPath()), roff(strings.TrimSpace("[FLAG...] "+arguments(cmd))))
	writeManSection(&page, "DESCRIPTION", description(cmd))
	if subcommands := commands(cmd)[1:]; len(subcommands) > 0 {
		page.WriteString(".SH COMMANDS\n")
		for _, sub := range subcommands {
			fmt.Fprintf(&page, ".TP\n.BR %s (1)\n%s\n", roff(pageName(sub)), roff(sub.Short))
		}
	}
	if flags := options(cmd); len(flags) > 0 {
		page.WriteString(".SH OPTIONS\n")
		for _, o := range flags {
			fmt.Fprintf(&page, ".TP\n\\fB%s\\fR", roff(o.names))
			if o.value != "" {
				fmt.Fprintf(&page, " \\fI%s\\fR", roff(o.value))
			}
			fmt.Fprintf(&page, "\n%s\n", roff(o.meaning))
		}
	}
	writeManSection(&page, "EXAMPLES", blocks(cmd.Example))
	if cmd.HasParent() {
		fmt.Fprintf(&page, ".SH SEE ALSO\n.BR %s (1)\n", roff(pageName(cmd.Parent())))
	}
	return page.String()
}

func writeManSection(page *strings.Builder, title string, text []block) {
	opening := ".SH " + title
	for _, b := range text {
		fmt.Fprintln(page, opening)
		opening = ".PP"
		if b.verbatim {
			page.WriteString(".EX\n")
		}
		for _, line := range b.lines {
			fmt.Fprintln(page, roff(line))
		}
		if b.verbatim {
			page.WriteString(".EE\n")
		}
	}
}

// roffGlyphs are the characters that roff would obey, or would typeset so that
// a shell does not know them when they are pasted. See groff_char(7).
var roffGlyphs = map[rune]string{
	'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '^': `\(ha`, '~': `\(ti`,
}

// roff escapes one line of text.
func roff(line string) string {
	var out strings.Builder
	if strings.HasPrefix(line, ".") {
		out.WriteString(`\&`)
	}
	for _, r := range line {
		switch glyph, special := roffGlyphs[r]; {
		case special:
			out.WriteString(glyph)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&out, `\[u%04X]`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
