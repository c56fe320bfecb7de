package cli

import (
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
)

func TestJSONOfHeaps(t *testing.T) {
	pid := strconv.Itoa(testenv.Start(t, testenv.Build(t, valuesFixture), nil).PID)
	for _, command := range []string{
		"print card", "print ann --raw", "print --type Animal", "heap census --strings", "heap instances Dog", "heap top -n 2",
		"heap why Dog", "heap leaks", "heap tasks", "heap diff --for 1ms",
	} {
		checkJSON(t, append(strings.Fields(command), "-p", pid)...)
	}
}

func TestJSONOfPatches(t *testing.T) {
	_, pid := startHookFixture(t, hookFixture)
	for _, command := range []string{
		"trace --stacks --for 1ms", `break -r App\.add --backtrace --args --for 1ms`, `hook -r ^App\.add\( --return 1 --for 1ms`, "call App.card 41",
	} {
		checkJSON(t, append(strings.Fields(command), "-p", pid)...)
	}
}
