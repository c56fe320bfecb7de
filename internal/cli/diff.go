package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/bonnet/bonnet/diff"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

type diffCommand struct {
	in              input
	out             output
	oldDebugFile    string
	failOn          []string
	markdown, sarif bool
	options         diff.Options

	builds [2]openBuild // The report borrows names from these, so they stay open until it is written.
}

func newDiffCommand() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two builds or two profiles, and fail on regressions",
		Long: `Compare two builds: their ABI, layouts, hidden costs, sizes and declarations.
Or compare two profiles from "trace --pprof", by type and by site. Everything is
matched by name, and the regressions come first.

--fail-on exits with 1 on a regression of the given kinds, beyond any allowance:
  abi[=N]               a change that breaks callers
  layout[=N]            a layout that changed for the worse
  cost[=N|N%]           a function that costs more, or a profile's count that grew
  size[=BYTES|N%]       a file that grew
A gate that could not see everything exits with 3.`,
		Example: `  bonnet diff old/App new/App
  bonnet diff old/libKit.so new/libKit.so --fail-on abi,layout,cost=5%,size=10KiB
  bonnet diff old.ipa new.ipa --image Kit --markdown -o comment.md
  bonnet diff old.ipa new.ipa --all --fail-on size=1%
  bonnet diff before.pb.gz after.pb.gz --fail-on cost=1%
  bonnet diff struct.swift class.swift`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&c.failOn, "fail-on", nil, "exit with 1 on a regression of these `KINDS`: abi, layout, cost, size")
	flags.StringVar(&c.oldDebugFile, "old-debug-file", "", "take OLD's symbols and lines from the dSYM or debug file at `PATH`")
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	c.out.addFlags(cmd)
	flags.Lookup("debug-file").Usage = "take NEW's symbols and lines from the dSYM or debug file at `PATH`"
	addFormatFlag(cmd, &c.markdown, "markdown", "Markdown, for a pull request")
	addSARIFFlag(cmd, &c.sarif)
	exclusive(cmd, "markdown", "sarif")
	addLimitFlag(cmd, &c.options.Limit)
	inSection(cmd, inputSection, "old-debug-file")
	offer(cmd, "fail-on", diff.ABI, diff.Layout, diff.Cost, diff.Size)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, args []string) error {
	defer c.builds[0].close()
	defer c.builds[1].close()
	if err := c.plan(args, cmd.Flags().Changed); err != nil {
		return usageError(cmd, "%v", err)
	}
	for _, path := range args {
		if err := c.out.spare(path); err != nil {
			return err
		}
	}
	compare := c.compareBuilds
	if slices.ContainsFunc(args, diff.IsProfile) {
		compare = c.compareProfiles
	} else if c.in.all {
		compare = c.compareBundles
	}
	r, err := compare(args)
	if err != nil {
		return err
	}
	if err := c.show(r); err != nil {
		return err
	}
	switch {
	case r.Has(diff.Tripped):
		return statusNegative
	case r.Has(diff.Unchecked) || len(r.Problems) > 0:
		return statusDamaged
	}
	return nil
}

func (c *diffCommand) plan(args []string, given func(flag string) bool) (err error) {
	switch {
	case len(args) != 2:
		return fmt.Errorf("diff takes OLD and NEW, and got %d", len(args))
	case c.in.all && (c.in.debugFile != "" || c.oldDebugFile != ""):
		return errors.New("a debug file is that of one image, so it cannot be named with --all")
	case given("fail-on") && len(c.failOn) == 0: // As from a variable that is not set.
		return errors.New("--fail-on needs one or more of abi, layout, cost and size")
	}
	c.options.Search = c.in.search()
	if c.options.Gates, err = diff.ParseGates(c.failOn); err != nil {
		return fmt.Errorf("--fail-on: %w", err)
	}
	return nil
}

func (c *diffCommand) compareProfiles(paths []string) (*diff.Report, error) {
	var profiles [2]*diff.Profile
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		if diff.IsProfile(path) {
			var err error
			if profiles[i], err = diff.OpenProfile(path); err != nil {
				return nil, err
			}
		}
	}
	if i := slices.Index(profiles[:], nil); i >= 0 {
		return nil, fmt.Errorf("%s is a profile and %s is not; diff compares two builds, or two profiles", paths[1-i], paths[i])
	}
	return diff.Profiles(profiles[0], profiles[1], c.options)
}

func (c *diffCommand) compareBundles(paths []string) (*diff.Report, error) {
	var bundles [2]diff.Bundle
	for i, path := range paths {
		s, err := c.in.selectSparing(path, &c.out)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		bundles[i] = diff.Bundle{Container: s.Container, Open: s.open}
	}
	return diff.Bundles(bundles[0], bundles[1], c.options)
}

func (c *diffCommand) compareBuilds(paths []string) (*diff.Report, error) {
	inputs := [2]input{c.in, c.in}
	inputs[0].debugFile = c.oldDebugFile
	builds := &c.builds
	var openers errgroup.Group
	for i, path := range paths {
		open := func() error { return memory.Guard(func() error { return builds[i].open(&inputs[i], path, &c.out) }) }
		if compiler.IsSource(path) { // Only compiling is slow, and the rest should warn in order.
			openers.Go(open)
		} else if err := open(); err != nil {
			return nil, errors.Join(err, openers.Wait())
		}
	}
	if err := openers.Wait(); err != nil {
		return nil, err
	}
	if builds[0].isArchive() || builds[1].isArchive() {
		return diff.Archives(builds[0].programs, builds[1].programs, c.options)
	}
	return diff.Builds(builds[0].programs[0], builds[1].programs[0], c.options)
}

// An openBuild is what is to be compared of a FILE: one image, or the objects of an archive.
type openBuild struct {
	images   *selection // nil for a source file.
	programs []*program.Program
}

// open fails if any object cannot be read, as all that it holds would seem to have gone.
func (b *openBuild) open(in *input, path string, out *output) (err error) {
	if compiler.IsSource(path) {
		p, err := in.compile(path)
		if err == nil {
			b.programs = append(b.programs, p)
		}
		return err
	}
	if b.images, err = in.selectImages(path); err != nil {
		return err
	}
	for _, m := range b.images.members {
		p, err := b.images.open(m)
		if err != nil {
			return err
		}
		b.programs = append(b.programs, p)
	}
	return out.spareImages(b.images)
}

func (b *openBuild) isArchive() bool { return b.images != nil && b.images.several }

func (b *openBuild) close() {
	// Nothing was written to any, so closing has nothing to report.
	for _, p := range b.programs {
		_ = p.Close()
	}
	if b.images != nil {
		_ = b.images.Close()
	}
}

func (c *diffCommand) show(r *diff.Report) (err error) {
	switch {
	case c.sarif:
		log := &render.SARIF{Version: version()}
		log.AddDiff(r)
		err = c.out.write(log.Write)
	case c.markdown:
		err = c.out.report(r, func(w *render.Writer) { render.DiffMarkdown(w, r) })
	default:
		err = c.out.report(r, func(w *render.Writer) { render.Diff(w, r) })
	}
	_ = warnOfDamage(r.Problems) // A tripped gate comes before it in the status.
	// The log of a failed job must say why, wherever the report went.
	if c.out.path != "" || c.out.json || c.sarif || c.markdown {
		for _, verdict := range r.Verdicts {
			if verdict.Outcome != diff.Passed {
				warn("%s %s: %s", verdict.Aspect, verdict.Outcome, verdict.Reason)
			}
		}
	}
	return err
}
