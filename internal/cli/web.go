package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/web"
	"github.com/bonnet/bonnet/program"
)

type webCommand struct {
	in     input
	target target
	port   int
	noOpen bool
}

func newWebCommand() *cobra.Command {
	var c webCommand
	cmd := &cobra.Command{
		Use:   "web {FILE | CORE | -p PID} [-- SWIFTC-FLAG...]",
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
	flags.IntVarP(&c.target.pid, "pid", "p", 0, "read the running process `PID`, in place of a file")
	flags.StringVar(&c.target.options.Executable, "exe", "", "take the core's program from `FILE`")
	flags.IntVar(&c.port, "port", 0, "listen on `PORT` of 127.0.0.1 (default any free one)")
	flags.BoolVar(&c.noOpen, "no-open", false, "do not open the browser")
	return cmd
}

func (c *webCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.target.only(cmd, args); err != nil {
		return err
	}
	// Nothing is closed: the server ends with the process, perhaps in the middle of an analysis.
	subject, err := c.openFile()
	if err != nil {
		return err
	}
	server, err := web.Listen(subject, c.port)
	if err != nil {
		return err
	}
	fmt.Println(server.URL())
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer onInterrupt(func(exitStatus) { cancel() })()
	return server.Serve(ctx)
}

func (c *webCommand) openFile() (web.Subject, error) {
	if c.target.pid != 0 {
		return c.openTarget(fmt.Sprint("process ", c.target.pid))
	}
	path := c.target.core
	s, err := c.in.selectImages(path)
	var p *program.Program
	if err == nil {
		p, err = s.open(s.members[0])
	}
	if errors.Is(err, image.ErrCore) {
		c.target.options.Sysroot = c.in.sysroot
		return c.openTarget(path)
	}
	return web.Subject{Name: path, Program: p, Search: c.in.search()}, err
}

func (c *webCommand) openTarget(name string) (web.Subject, error) {
	p, err := c.target.snapshot()
	if err != nil {
		return web.Subject{}, err
	}
	return web.Subject{Name: name, Program: program.New(p.Modules[0].Image), Process: p, Search: c.in.search()}, nil
}
