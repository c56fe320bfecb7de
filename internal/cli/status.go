package cli

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/value"
)

// An exitStatus ends a command that has already said all that it has to say.
// Any other error is printed, and ends it with statusUnusable.
type exitStatus int

const (
	statusNegative exitStatus = 1 // no match, leaks found, a gate tripped
	statusUnusable exitStatus = 2 // bad usage or unusable input
	statusDamaged  exitStatus = 3 // the report lists input that could not be read
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// asError returns nil for success.
func (s exitStatus) asError() error {
	if s == 0 {
		return nil
	}
	return s
}

// negativeIfMissing reports a name that leads nowhere as a negative answer.
func negativeIfMissing(err error) error {
	if _, missing := errors.AsType[*value.MissingError](err); missing || errors.Is(err, heap.ErrNoMatch) {
		warn("%v", err)
		return statusNegative
	}
	return err
}
