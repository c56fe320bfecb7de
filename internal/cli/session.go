package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/patch"
)

// session holds the flags of a command that patches a program: -- CMD... or -p PID,
// --for, and those of its report.
type session struct {
	output
	pid      int
	duration time.Duration
	command  []string
	env      []string // Added to a launched program's environment.
}

func (s *session) addFlags(cmd *cobra.Command) {
	addPIDFlag(cmd, &s.pid)
	addForFlag(cmd, &s.duration)
	s.output.addFlags(cmd)
}

// take checks the flags and takes the command from args. It suits cobra.Command.Args.
func (s *session) take(cmd *cobra.Command, args []string) error {
	switch attach := cmd.Flags().Changed("pid"); {
	case attach && len(args) > 0:
		return usageError(cmd, "%s takes either -p PID or a command, and got both", cmd.Name())
	case !attach && len(args) == 0:
		return usageError(cmd, "%s needs -p PID, or a command after --", cmd.Name())
	}
	s.command = args
	return nil
}

// report writes a report. Standard output is a launched program's own, so there it
// goes to standard error unless -o is given.
func (s *session) report(report any, text func(*render.Writer)) error {
	if len(s.command) == 0 || s.path != "" {
		return s.output.report(report, text)
	}
	return s.output.render(os.Stderr, report, text)
}

// warnOfDamage keeps warnings out of JSON that goes to standard error, which lists them itself.
func (s *session) warnOfDamage(problems []string) error {
	if len(problems) > 0 && s.json && len(s.command) > 0 && s.path == "" {
		return statusDamaged
	}
	return warnOfDamage(problems)
}

// run calls install, lets the program run, removes the patches and calls finish,
// which reports. If install fails, a launched program never starts. A status other
// than 0 from a launched program takes the place of finish's.
func (s *session) run(install, finish func(*patch.Session) error) error {
	// Listening comes first, so that no signal ends us with a patch in place.
	signals := make(chan os.Signal, 8)
	for _, ending := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		// A launched program inherits what is ignored, as under nohup.
		if !signal.Ignored(ending) || ending == syscall.SIGINT && len(s.command) == 0 {
			signal.Notify(signals, ending)
		}
	}
	defer signal.Stop(signals)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // Nor may a closed pipe.
	if len(s.command) > 0 {
		return s.launch(signals, install, finish)
	}
	target, err := patch.Attach(s.pid)
	if err != nil {
		return err
	}
	defer target.Close()
	warnOfLeftovers(target)
	if err := install(target); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		select {
		case <-signals:
			cancel()
		case <-ctx.Done():
		}
	}()
	if s.duration == 0 && render.IsTerminal(os.Stderr) {
		warn("attached to process %d; Ctrl-C ends", s.pid)
	}
	return s.watch(ctx, target, finish)
}

func (s *session) launch(signals <-chan os.Signal, install, finish func(*patch.Session) error) error {
	program := exec.Command(s.command[0], s.command[1:]...)
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	program.Env = append(os.Environ(), s.env...)
	if err := s.spare(program.Path); err != nil {
		return err
	}
	target, err := patch.Launch(program)
	if err != nil {
		return err
	}
	if err := install(target); err != nil {
		_ = program.Process.Kill() // It is still held before its own code.
		_ = target.Close()
		_ = program.Wait()
		return err
	}
	go func() {
		for received := range signals {
			if typed := received == syscall.SIGINT || received == syscall.SIGQUIT; !typed || !inForeground() {
				_ = program.Process.Signal(received) // It may have ended.
			}
		}
	}()
	err = s.watch(context.Background(), target, finish)
	_ = target.Close() // watch has reported a failure to restore.
	var failure *exec.ExitError
	if !errors.As(program.Wait(), &failure) {
		return err
	}
	if err != nil && !errors.As(err, new(exitStatus)) {
		warn("%v", err)
	}
	if status, ok := failure.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		const killedBySignal = 128 // As a shell reports it.
		return exitStatus(killedBySignal + int(status.Signal()))
	}
	return exitStatus(failure.ExitCode())
}

func (s *session) watch(ctx context.Context, target *patch.Session, finish func(*patch.Session) error) error {
	if s.duration > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, s.duration)
		defer cancel()
	}
	failure := errors.Join(target.Wait(ctx), target.Restore())
	if err := finish(target); failure == nil {
		return err
	}
	return failure
}

func warnOfLeftovers(target *patch.Session) {
	if target.Leftovers > 0 {
		warn("removed %d patches that a killed bonnet had left in process %d", target.Leftovers, target.PID)
	}
}
