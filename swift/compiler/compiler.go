// Package compiler compiles one Swift source file with the swiftc on PATH, so that
// it can be read like any other program. What it returns is in memory: nothing
// stays on disk, and nothing that was compiled is run.
package compiler

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bonnet/bonnet/image"
)

// defaultModule does not follow the file's name: not every name is an identifier
// or free to use, and two files' functions should be comparable by name.
const defaultModule = "App"

// ErrMissing says that there is no compiler to run.
var ErrMissing = errors.New("compiling a Swift source file needs swiftc, which is not on PATH")

// An Error says that the compiler refused a source file, or its flags.
type Error struct {
	Diagnostics string // As the compiler gave them.
	Err         error
}

func (e *Error) Error() string { return fmt.Sprintf("swiftc: %v\n%s", e.Err, e.Diagnostics) }

// Unwrap returns how the compiler ended.
func (e *Error) Unwrap() error { return e.Err }

// A Source is a file to compile, with -O unless its flags say otherwise.
type Source struct {
	Path  string
	Flags []string // For swiftc, after the defaults.
}

// IsSource reports whether path names Swift source. A folder does not, though many
// packages are called like GRDB.swift.
func IsSource(path string) bool {
	if filepath.Ext(path) != ".swift" {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || !info.IsDir()
}

// Module returns the name of the module that the source becomes.
func (s Source) Module() string {
	module := defaultModule
	for i := 1; i < len(s.Flags); i++ {
		if s.Flags[i-1] == "-module-name" {
			module = s.Flags[i]
		}
	}
	return module
}

// Image compiles and links the source, with debug information. The image goes by
// the source's path.
func (s Source) Image(ctx context.Context, opts image.Options) (*image.Image, error) {
	var img *image.Image
	err := s.compile(ctx, "-g", func(output string) (err error) {
		if img, err = s.load(output, opts); err != nil {
			return err
		}
		// On a Mac, the driver leaves the DWARF in a dSYM.
		dwarf := filepath.Join(output+".dSYM", "Contents", "Resources", "DWARF", filepath.Base(output))
		debug, err := s.load(dwarf, opts)
		switch {
		case errors.Is(err, os.ErrNotExist):
			return nil
		case err != nil:
			return err
		}
		return img.UseDebugFile(debug)
	})
	return img, err
}

func (s Source) load(path string, opts image.Options) (*image.Image, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: with these flags, swiftc made no binary: %w", s.Path, err)
	}
	return image.Parse(s.Path, data, opts)
}

// Check returns the reason why the source could not be compiled, whatever it holds.
func (s Source) Check() error {
	if info, err := os.Stat(s.Path); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: it is not a regular file", s.Path)
	}
	if _, err := exec.LookPath("swiftc"); err != nil {
		return fmt.Errorf("%s: %w", s.Path, ErrMissing)
	}
	return nil
}

// compile runs swiftc in a private folder, which lasts until read returns.
func (s Source) compile(ctx context.Context, mode string, read func(output string) error) error {
	if err := s.Check(); err != nil {
		return err
	}
	text, err := os.ReadFile(s.Path)
	if err != nil {
		return err
	}
	input, err := operand(s.Path)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "bonnet-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // The result is good either way.

	output := filepath.Join(folder, "output")
	args := slices.Concat([]string{input, mode, "-O", "-module-name", defaultModule}, keepingFlags(text), s.Flags, []string{"-o", output})
	err = run(ctx, folder, args)
	// A lone file is taken for top-level code, which @main cannot be mixed with.
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Diagnostics, "'main' attribute cannot be used") {
		err = run(ctx, folder, append([]string{"-parse-as-library"}, args...))
	}
	if err != nil {
		return err
	}
	return read(output)
}

// keepingFlags keep the declarations that nothing uses. Internal ones stay anyway, as
// the module is not optimised whole. Private imports keep the rest, but they also let
// a private method be overridden, which would add vtable calls that no real build has.
func keepingFlags(text []byte) []string {
	if bytes.Count(text, []byte("class ")) > bytes.Count(text, []byte("final class ")) {
		return nil
	}
	return []string{"-Xfrontend", "-enable-private-imports"}
}

// operand keeps a path from being taken for a flag or a response file. A leading
// "./" would not do, as the driver drops it. Other paths stay short for diagnostics.
func operand(path string) (string, error) {
	if first := filepath.Clean(path)[0]; first == '-' || first == '@' {
		return filepath.Abs(path)
	}
	return path, nil
}

func run(ctx context.Context, folder string, args []string) error {
	var diagnostics bytes.Buffer
	cmd := exec.CommandContext(ctx, "swiftc", args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+folder)
	cmd.Stdout, cmd.Stderr = &diagnostics, &diagnostics
	cmd.WaitDelay = 2 * time.Second
	err := runDriver(ctx, cmd, folder)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && diagnostics.Len() > 0:
		return &Error{diagnostics.String(), err}
	case err != nil:
		return fmt.Errorf("%s: %w", cmd.Path, err)
	}
	return nil
}
