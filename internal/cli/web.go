package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/web"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/compiler"
)

type webCommand struct {
	in     input
	target target
	port   uint16
	noOpen bool
}

func newWebCommand() *cobra.Command {
	var c webCommand
	cmd := &cobra.Command{
		Use:   "web (FILE | CORE | -p PID)",
		Short: "Explore a binary, a source file or a heap in the browser",
		Long: `Explore a binary, a source file or a heap in the browser. The first line of
output is the address, which only this machine can reach. It holds a token: whoever
has it can read all that the page shows. Ctrl-C stops the server.

A process is copied once, at the start, and runs on.`,
		Example: `  bonnet web App.ipa
  bonnet web shapes.swift
  bonnet web -p 4242
  bonnet web core.4242 --no-open --port 8080`,
		RunE: c.run,
	}
	c.in.addFlags(cmd)
	c.in.addLibraryFlags(cmd)
	flags := cmd.Flags()
	c.target.addProcessFlags(cmd)
	flags.Lookup("all").Hidden = true
	flags.Uint16Var(&c.port, "port", 0, "listen on `PORT` of 127.0.0.1 (default any free one)")
	flags.BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	return cmd
}

func (c *webCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && !cmd.Flags().Changed("pid") {
		return usageError(cmd, "web needs a FILE, a core file or -p PID")
	}
	if c.in.all {
		return usageError(cmd, "web shows one image; choose it with --image")
	}
	if err := c.target.only(cmd, args); err != nil {
		return err
	}
	subject, err := c.open()
	if err != nil {
		return err
	}
	server, err := web.Listen(subject, c.port)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer onInterrupt(func(exitStatus) {
		if subject.Source == nil {
			os.Exit(0) // An analysis is not worth waiting for, but a compiler has files to clear up.
		}
		cancel()
	})()
	if _, err := fmt.Println(server.URL()); err != nil {
		return err
	}
	if !c.noOpen {
		go func() {
			if err := openBrowser(server.LaunchURL()); err != nil {
				warn("open that address yourself, as no browser could be started: %v", err)
			}
		}()
	}
	return server.Serve(ctx)
}

// open returns a subject that stays open until the process ends.
func (c *webCommand) open() (web.Subject, error) {
	path := c.target.core
	subject := web.Subject{Name: filepath.Base(path), Search: c.in.search()}
	var err error
	switch {
	case c.target.pid != 0:
		return c.openTarget(subject)
	case compiler.IsSource(path):
		subject.Source = new(c.in.source(path))
		return subject, subject.Source.Check()
	}
	subject.Program, _, err = c.in.openOne(path)
	if errors.Is(err, image.ErrCore) {
		c.target.options.Sysroot = c.in.sysroot
		return c.openTarget(subject)
	}
	return subject, err
}

func (c *webCommand) openTarget(subject web.Subject) (_ web.Subject, err error) {
	if subject.Process, err = c.target.snapshot(); err != nil {
		return subject, err
	}
	_ = warnOfDamage(subject.Process.Problems()) // The page shows them too.
	executable := subject.Process.Modules[0]
	if c.target.pid != 0 {
		subject.Name = fmt.Sprintf("%s (%d)", filepath.Base(executable.Path), c.target.pid)
	}
	subject.Program = program.New(executable.Image)
	return subject, c.in.chooseDebugFile(subject.Program)
}
