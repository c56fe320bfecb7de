package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bonnet/bonnet/internal/testenv"
)

// These tests hold every command to docs/conventions.md.

// ownCommands lists the commands under parent that do work, without cobra's own.
func ownCommands(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		switch {
		case cmd.Name() == "help" || cmd.Name() == "completion":
		case cmd.HasSubCommands():
			all = append(all, ownCommands(cmd)...)
		default:
			all = append(all, cmd)
		}
	}
	return all
}

// ownWording lists the flags that have a shared name and a help sentence of their own.
var ownWording = []string{
	"diff --debug-file", "heap save --output", "print --limit", // They work as elsewhere, on something more particular.
	"size --by", "demangle --lang", "print --type", "demangle --expand", "layout --brief", // Their values or their subjects differ.
}

func TestFlagConventions(t *testing.T) {
	var (
		use      = regexp.MustCompile(`^[a-z]+( [^{}]+)?$`)
		spelling = regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)
		sentence = regexp.MustCompile(`^[a-z].*[^.]$`)
		byName   = map[string]*pflag.Flag{}
		byLetter = map[string]string{}
	)
	for _, cmd := range ownCommands(NewRootCommand()) {
		name := commandName(cmd)
		if !use.MatchString(cmd.Use) || cmd.Short == "" || strings.HasSuffix(cmd.Short, ".") || !strings.Contains(cmd.Example, "bonnet "+name) {
			t.Errorf("%s needs a plain usage line, a summary without a full stop, and an example", name)
		}
		if reports := name != "web" && name != "heap save"; reports && (cmd.Flag("json") == nil || cmd.Flag("output") == nil) {
			t.Errorf("%s lacks --json or -o", name)
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			id := name + " --" + flag.Name
			if !spelling.MatchString(flag.Name) || !sentence.MatchString(flag.Usage) {
				t.Errorf("%s: %q should be in lower case, without a full stop", id, flag.Usage)
			}
			if placeholder, _ := pflag.UnquoteUsage(flag); placeholder != strings.ToUpper(placeholder) {
				t.Errorf("%s has no placeholder in capitals", id)
			}
			if other := byLetter[flag.Shorthand]; flag.Shorthand != "" && other != "" && other != flag.Name {
				t.Errorf("%s: -%s means --%s elsewhere", id, flag.Shorthand, other)
			}
			byLetter[flag.Shorthand] = flag.Name
			if flag.Value.Type() == "int" && flag.Value.Set("-1") == nil {
				t.Errorf("%s takes a negative number", id)
			}
			switch first := byName[flag.Name]; {
			case slices.Contains(ownWording, id):
			case first == nil:
				byName[flag.Name] = flag
			case first.Shorthand != flag.Shorthand || first.DefValue != flag.DefValue || first.Usage != flag.Usage:
				t.Errorf("%s differs from the same flag elsewhere: %q and %q", id, flag.Usage, first.Usage)
			}
		})
	}
}

func TestSuggestions(t *testing.T) {
	for _, c := range []struct {
		given, word string
		want        bool
	}{
		{"dmup", "dump", true}, {"jsno", "json", true}, {"modules", "module", true}, {"sys", "sysroot", true}, {"JSON", "json", true},
		{"demnagel", "demangle", true}, {"size", "dump", false}, {"s", "size", false}, {"", "json", false},
	} {
		if got := resembles(c.given, c.word); got != c.want {
			t.Errorf("resembles(%q, %q) = %v", c.given, c.word, got)
		}
	}
}

func TestJSONOfFiles(t *testing.T) {
	const shop, stripped = "../../examples/shop", "../../examples/shop-stripped"
	checkJSON(t, "demangle", "--explain", "$s4main1fyyF", "plain")
	for _, file := range []string{shop, stripped, testenv.CorpusFile(t, "macos-trash")} {
		for _, command := range []string{
			"info", "info --all", "lookup -r .", "lookup -s a", "lookup -r ^none$", "lookup -a 0x2000", "dump", "dump --offsets", "dump --list",
			"dump --name Shop.Item", "layout", "layout Item --expand", "asm --context", "cost --sites", "cost --by type -n 1",
			"size --by module,type -n 1", "diff " + shop,
		} {
			words := strings.Fields(command)
			checkJSON(t, slices.Concat(words[:1], []string{file}, words[1:])...)
		}
	}
}

// checkJSON runs a command with --json, and checks the form of all that it writes.
func checkJSON(t *testing.T, args ...string) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("bonnet", append(args, "--json")...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output() // A negative answer has a report too.
	var report map[string]any
	if err := json.Unmarshal(out, &report); err != nil {
		t.Errorf("%s: %v\n%s", args, err, &stderr)
		return
	}
	faults := map[string]bool{}
	if _, listed := report["problems"]; !listed && !slices.Contains([]string{"demangle", "hook", "call"}, args[0]) {
		faults[".problems is absent"] = true
	}
	findJSONFaults("", "", report, faults)
	for fault := range faults {
		t.Errorf("%s: %s", args, fault)
	}
}

var (
	snakeCase  = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
	hexAddress = regexp.MustCompile(`^0x[0-9a-f]+$`)
	// A key in the plural is a list or a count. These may be unknown.
	mayBeUnknown = regexp.MustCompile(`(^|_)(hits|bytes|retains|references|inhabitants|field_types)$`)
	plural       = regexp.MustCompile(`[^su]s$|^children$`)
)

func findJSONFaults(path, key string, value any, faults map[string]bool) {
	fault := func(format string, args ...any) { faults[path+" "+fmt.Sprintf(format, args...)] = true }
	text, isText := value.(string)
	list, isList := value.([]any)
	switch {
	case value == nil:
		if plural.MatchString(key) && !mayBeUnknown.MatchString(key) {
			fault("is null, where an empty list is []")
		}
	case key == "address" || strings.HasSuffix(key, "_address"):
		if !isText || !hexAddress.MatchString(text) {
			fault("is a %T, not a hexadecimal string", value)
		}
	case key == "problems" || key == "notes":
		if !isList || slices.ContainsFunc(list, func(item any) bool { _, ok := item.(string); return !ok }) {
			fault("is not a list of sentences")
		}
	}
	for _, item := range list {
		findJSONFaults(path+"[]", "", item, faults)
	}
	object, _ := value.(map[string]any)
	for key, member := range object {
		if !snakeCase.MatchString(key) {
			fault("has the key %q, which is not in snake case", key)
		}
		findJSONFaults(path+"."+key, key, member, faults)
	}
}
