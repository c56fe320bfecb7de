package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bonnet/bonnet/swift/demangle"
)

// The values of --lang. Without it, arguments are langAll and the filter is langSwift.
const (
	langSwift   = "swift"
	langHaskell = "haskell"
	langAll     = "all"
)

// demangleFlags are swift-demangle's flags and our own. They are declared to
// cobra for help and completion, but read by package flag, which lets a long
// name follow one dash.
type demangleFlags struct {
	output
	declared *pflag.FlagSet
	refused  error // What pflag said of a value, which package flag would flatten to text.

	compact, simplified, noSugar, expand, treeOnly, classify bool

	hideModule                                             string
	showStdlib, showObjC, showLocals, showClosureSignature bool

	explain       bool
	lang          string
	help, version bool
}

func (f *demangleFlags) declare(cmd *cobra.Command) {
	f.addFlags(cmd)
	set := cmd.Flags()
	f.declared = set
	set.BoolVar(&f.explain, "explain", false, "take each name apart, and say what each piece means")
	set.StringVar(&f.lang, "lang", "", "demangle `LANGUAGE`: swift (the filter's default), haskell, or all, which adds C++ and Rust")
	enumerate(cmd, "lang", langSwift, langHaskell, langAll)
	set.BoolVar(&f.compact, "compact", false, `leave out "NAME ---> "`)
	set.BoolVar(&f.simplified, "simplified", false, "print short names, with no modules or parameter types")
	set.BoolVar(&f.noSugar, "no-sugar", false, "print Swift.Optional<T> for T?, and likewise for arrays and dictionaries")
	set.BoolVar(&f.expand, "expand", false, "print each name's parse tree too")
	set.BoolVar(&f.treeOnly, "tree-only", false, "print each name's parse tree alone")
	set.BoolVar(&f.classify, "classify", false, "mark thunks {T:target}, C calling conventions {C} and names that are not Swift's {N}")
	set.StringVar(&f.hideModule, "hiding-module", "", "leave out the name of `MODULE`")
	set.BoolVar(&f.showStdlib, "display-stdlib-module", true, `print "Swift."`)
	set.BoolVar(&f.showObjC, "display-objc-module", true, `print "__C."`)
	set.BoolVar(&f.showLocals, "display-local-name-contexts", true, "print the function around a local declaration")
	set.BoolVar(&f.showClosureSignature, "show-closure-signature", true, "print the type of a closure")
}

// parse reads the flags, wherever they stand, and returns the other arguments.
func (f *demangleFlags) parse(cmd *cobra.Command, args []string) (names []string, err error) {
	set := f.flagSet()
	for len(args) > 0 {
		if err := set.Parse(args); err != nil {
			return nil, f.reword(cmd, err)
		}
		rest := set.Args()
		if read := len(args) - len(rest); len(rest) == 0 || read > 0 && args[read-1] == "--" {
			names = append(names, rest...)
			break
		}
		names, args = append(names, rest[0]), rest[1:]
	}
	set.Visit(func(given *flag.Flag) {
		if isRemangling(given.Name) && given.Value.String() == "true" {
			err = fmt.Errorf("--%s is not supported: bonnet does not remangle names", given.Name)
		}
	})
	if err = cmp.Or(err, f.check()); err != nil {
		return nil, usageError(cmd, "%v", err)
	}
	return names, nil
}

// reword puts an error of package flag as the other commands do.
func (f *demangleFlags) reword(cmd *cobra.Command, err error) error {
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		return unknownFlag(cmd, "--"+name)
	}
	if name, bare := strings.CutPrefix(err.Error(), "flag needs an argument: -"); bare {
		if declared := f.declared.Lookup(name); declared != nil {
			return valueNeeded(cmd, declared)
		}
		return valueNeeded(cmd, f.declared.ShorthandLookup(name))
	}
	return flagError(cmd, cmp.Or(f.refused, err))
}

const remanglingFlags = "remangle-new remangle-objc-rt test-remangle strip-specialization"

func isRemangling(name string) bool { return slices.Contains(strings.Fields(remanglingFlags), name) }

func (f *demangleFlags) flagSet() *flag.FlagSet {
	set := flag.NewFlagSet("demangle", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	f.declared.VisitAll(func(declared *pflag.Flag) {
		if declared.Name == "help" {
			return
		}
		add := set.Func
		if declared.Value.Type() == "bool" {
			add = set.BoolFunc
		}
		take := func(text string) error {
			f.refused = f.declared.Set(declared.Name, text)
			return f.refused
		}
		add(declared.Name, "", take)
		if declared.Shorthand != "" {
			add(declared.Shorthand, "", take)
		}
	})
	set.BoolVar(&f.help, "help", false, "")
	set.BoolVar(&f.help, "h", false, "")
	set.BoolVar(&f.version, "version", false, "")
	set.Bool("color", false, "") // swift-demangle accepts it, and colours nothing
	for name := range strings.FieldsSeq(remanglingFlags) {
		set.Bool(name, false, "")
	}
	return set
}

func (f *demangleFlags) check() error {
	if (f.explain || f.json) && (f.expand || f.treeOnly || f.classify) {
		return errors.New("--expand, --tree-only and --classify do not go with --explain or --json")
	}
	return nil
}

func (f *demangleFlags) listing() demangle.Listing {
	return demangle.Listing{
		Options: demangle.Options{
			NoSugar:              f.noSugar,
			Simplified:           f.simplified,
			HideModule:           f.hideModule,
			HideStdlibModule:     !f.showStdlib,
			HideObjCModule:       !f.showObjC,
			HideLocalContexts:    !f.showLocals,
			HideClosureSignature: !f.showClosureSignature,
		},
		Expand:   f.expand,
		TreeOnly: f.treeOnly,
		Classify: f.classify,
	}
}
