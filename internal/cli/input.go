package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/program"
)

// input holds the flags that say how to open a FILE, and which of its images.
type input struct {
	options image.Options
	image   string
	all     bool

	debugFile, sysroot string
	libraryFolders     []string
	compilerFlags      []string
}

// addFlags must follow the setting of cmd's Args and RunE.
func (in *input) addFlags(cmd *cobra.Command) {
	in.takeCompilerFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&in.options.Arch, "arch", "", "read the slice for `ARCH` in a fat file or XCFramework (default arm64)")
	flags.StringVar(&in.image, "image", "", "read the image called `NAME` in a bundle, zip file or archive")
	flags.BoolVar(&in.all, "all", false, "read every image in a bundle, folder or zip file")
	addDebugFileFlag(cmd, &in.debugFile)
	addSysrootFlag(cmd, &in.sysroot)
	exclusive(cmd, "image", "all")
	inSection(cmd, inputSection, "arch", "image", "all")
	offer(cmd, "arch", "arm64", "arm64e", "x86_64")
}

// addLibraryFlags adds the flags of a command that reads the libraries of FILE.
func (in *input) addLibraryFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&in.libraryFolders, "library-path", "L", nil, "look for libraries in `DIR` first")
	takeFolder(cmd, "library-path")
	inSection(cmd, inputSection, "library-path")
}

func (in *input) search() program.Search {
	return program.Search{Sysroot: in.sysroot, Folders: in.libraryFolders}
}

// A selection is the images of a FILE that the flags ask for.
type selection struct {
	*container.Container
	members []*container.Member
	// several says that the report takes the form for many images. It follows
	// from what was asked for, so that scripts can rely on it.
	several bool

	in         *input
	namedSlice bool
}

// selectImages opens a FILE, and says which binary it took if the choice was its
// own. The caller closes the selection.
func (in *input) selectImages(path string) (*selection, error) {
	c, err := container.Open(path, in.options)
	if err != nil {
		return nil, err
	}
	s := &selection{Container: c, in: in}
	switch {
	case in.all:
		s.members = c.All()
	case in.image != "":
		s.members, err = c.Named(in.image)
	default:
		s.members, err = c.Main()
	}
	if !in.all {
		for _, problem := range c.Problems {
			warn("skipped %v", problem)
		}
	}
	if err != nil {
		return nil, errors.Join(withChoices(err), c.Close())
	}
	first := s.members[0]
	s.several = in.all || len(s.members) > 1 || first.Object != "" && in.image == ""
	if !in.all && in.image == "" && len(c.Binaries) > 1 {
		warn("reading %s, one of %d binaries; --image chooses another, and --all reads them all", first.Binary.Name, len(c.Binaries))
	}
	return s, nil
}

// selectSparing is selectImages that also refuses an output which would replace one of them.
func (in *input) selectSparing(path string, out *output) (*selection, error) {
	s, err := in.selectImages(path)
	if err != nil {
		return nil, err
	}
	if err := out.spareImages(s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// openOne opens the only image of a FILE, for a command that cannot take several.
// The caller closes the program, and then the selection.
func (in *input) openOne(path string) (*program.Program, *selection, error) {
	s, err := in.selectImages(path)
	if err != nil {
		return nil, nil, err
	}
	var p *program.Program
	if len(s.members) > 1 {
		err = fmt.Errorf("%s holds %d images, such as %s; choose one with --image", path, len(s.members), s.members[0].Path())
	} else if p, err = s.open(s.members[0]); err == nil {
		return p, s, nil
	}
	return nil, nil, errors.Join(err, s.Close())
}

// withChoices adds to an error the names that --image could take.
func withChoices(err error) error {
	const shown = 20
	undecided, ok := errors.AsType[*container.ChoiceError](err)
	if !ok {
		return err
	}
	names := undecided.Names
	if len(names) > shown {
		names = append(names[:shown:shown], "and "+render.Number(len(names)-shown)+" more")
	}
	return fmt.Errorf("%w; use --all, or --image with one of:\n  %s", err, strings.Join(names, "\n  "))
}

// open opens a member, and says once which slice it took if the choice was its own.
func (s *selection) open(m *container.Member) (*program.Program, error) {
	p, err := program.OpenMember(m)
	if err != nil {
		return nil, err
	}
	if err := s.in.chooseDebugFile(p); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	held := p.Image.Slices
	if held == nil {
		held = m.Slices
	}
	if len(held) > 1 && s.in.options.Arch == "" && !s.namedSlice {
		s.namedSlice = true
		warn("reading the %s slice of %s; --arch chooses another", p.Image.Slice, strings.Join(held, ", "))
	}
	return p, nil
}

// chooseDebugFile follows the flags, and mentions the debug files that were passed over.
func (in *input) chooseDebugFile(p *program.Program) (err error) {
	switch {
	case in.debugFile != "":
		err = p.UseDebugFile(in.debugFile)
	case in.sysroot != "":
		err = p.FindDebugFile(in.sysroot)
	}
	for _, reason := range p.IgnoredDebugFiles {
		warn("ignored the debug file %s", reason)
	}
	return err
}
