package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp/syntax"
	"slices"
	"strings"
	"syscall"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/render"
)

// warn writes a message to standard error. Messages quote targets, so they are
// escaped.
func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "bonnet:", render.EscapeLines(message(format, args...)))
}

// warnOfDamage is how a command announces what a report lacks. It returns
// statusDamaged if that is anything.
func warnOfDamage[Problem any](problems []Problem) error {
	const shown = 10
	if len(problems) == 0 {
		return nil
	}
	for _, problem := range problems[:min(len(problems), shown)] {
		warn("incomplete: %v", problem)
	}
	if more := len(problems) - shown; more > 0 {
		warn("incomplete: %s, which --json lists", render.Count(more, "more problem", "more problems"))
	}
	return statusDamaged
}

// warnOfListed stands for warnOfDamage where the report has the problems in its text,
// so that a terminal does not show them twice.
func warnOfListed(problems int) {
	if problems > 0 {
		warn("incomplete: the report lists %s", render.Count(problems, "problem", "problems"))
	}
}

// message is fmt.Sprintf with errors put in plain words.
func message(format string, args ...any) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = plainWords(err)
		}
	}
	return fmt.Sprintf(format, args...)
}

// plainWords rewords the parts of an error that speak of Go and of system calls.
func plainWords(err error) string {
	text := err.Error()
	reword := func(part error, format string, args ...any) {
		text = strings.Replace(text, part.Error(), fmt.Sprintf(format, args...), 1)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		switch failed.Op {
		case "fork/exec":
			reword(failed, "cannot run %s: %s", failed.Path, cause(failed.Err))
		case "write", "mkdir":
			reword(failed, "cannot write %s: %s", failed.Path, cause(failed.Err))
		default:
			reword(failed, "%s: %s", failed.Path, cause(failed.Err))
		}
	}
	if failed, ok := errors.AsType[*exec.Error](err); ok && errors.Is(failed, exec.ErrNotFound) {
		reword(failed, "cannot run %s: it is not on PATH; for a program in this folder, write ./%[1]s", failed.Name)
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		reword(bad, "bad REGEX: %s in `%s`; a backslash makes punctuation stand for itself", bad.Code, strings.TrimPrefix(bad.Expr, "(?i)"))
	}
	if errors.Is(err, image.ErrCore) {
		reword(image.ErrCore, "it is an ELF core dump; heap, print and web read those, and this command needs the program itself")
	}
	return text
}

func cause(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "there is no such file or folder"
	case errors.Is(err, syscall.EISDIR):
		return "it is a folder, not a file"
	case errors.Is(err, syscall.ENOTDIR):
		return "its path needs a folder where there is a file"
	}
	return err.Error()
}

// inWords lists words as a sentence does: "a, b and c".
func inWords(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
