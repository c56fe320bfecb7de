package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The files of the current job, in the working folder.
const (
	inputFile  = "input"
	outputFile = "output"
	errorsFile = "errors"
	memoryFile = "memory"
	coreFile   = "core" // gcore adds a process id
)

// A command is a program and its arguments. The current input is its standard input, and also inputFile.
type command []string

// A sample is a command, and what it cost.
type sample struct {
	command  command // nil if there is nothing to run
	reports  string  // the key of its JSON under which the command gives its own time, if it does
	negative bool    // it is expected to exit with 1, as bonnet does on finding a leak

	times     []time.Duration
	peakBytes int64
}

// median takes the lower of two middle times, as noise only adds.
func (s *sample) median() time.Duration {
	return slices.Sorted(slices.Values(s.times))[(len(s.times)-1)/2]
}

func (s *sample) milliseconds() float64 { return s.median().Seconds() * 1e3 }
func (s *sample) megabytes() float64    { return float64(s.peakBytes) / 1e6 }

// An effort says how often commands run: for a duration, within bounds on the number of rounds.
type effort struct {
	leastRounds, mostRounds int
	duration                time.Duration
}

// measure runs the commands by turns, so that a change in the machine's load falls on all of them.
func (e effort) measure(samples ...*sample) error {
	if *once {
		e = effort{leastRounds: 1}
	}
	start := time.Now()
	for round := 0; round < e.leastRounds || round < e.mostRounds && time.Since(start) < e.duration; round++ {
		for _, s := range samples {
			if s.command == nil {
				continue
			}
			if err := s.addRound(); err != nil {
				return err
			}
		}
	}
	return nil
}

// addRound runs the command once more. The first run gives the peak memory. It goes through
// GNU time, since Linux would count this process's memory in its own child's.
func (s *sample) addRound() error {
	c, first := s.command, len(s.times) == 0
	if first {
		c = append(command{"time", "--quiet", "--format=%M", "--output=" + memoryFile}, c...)
	}
	took, err := c.run(s.negative)
	if err == nil && s.reports != "" {
		took, err = reportedTime(s.reports)
	}
	if err == nil && first {
		s.peakBytes, err = reportedMemory()
	}
	s.times = append(s.times, took)
	return err
}

func reportedMemory() (int64, error) {
	text, err := os.ReadFile(memoryFile)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return kibibytes << 10, err
}

// run returns the time of one run. Output goes to a file: some tools do less when it is the null device.
func (c command) run(negative bool) (time.Duration, error) {
	stdin, err := os.Open(inputFile)
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	stdout, err := createAnew(outputFile)
	if err != nil {
		return 0, err
	}
	defer stdout.Close()
	stderr, err := createAnew(errorsFile)
	if err != nil {
		return 0, err
	}
	defer stderr.Close()
	defer removeCores()

	cmd := exec.Command(c[0], c[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)
	if err != nil && (!negative || cmd.ProcessState.ExitCode() != 1) {
		messages, _ := os.ReadFile(errorsFile)
		return 0, fmt.Errorf("%s: %w\n%s", cmd, err, messages)
	}
	if info, err := stdout.Stat(); err != nil || info.Size() == 0 {
		return 0, fmt.Errorf("%s printed nothing", cmd)
	}
	if *cpuTime {
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
	}
	return wall, nil
}

// reportedTime returns the milliseconds that the last command gave under a key of its JSON.
func reportedTime(key string) (time.Duration, error) {
	text, err := os.ReadFile(outputFile)
	if err != nil {
		return 0, err
	}
	var report map[string]json.RawMessage
	if err := json.Unmarshal(text, &report); err != nil {
		return 0, err
	}
	return time.ParseDuration(string(report[key]) + "ms")
}

// createAnew replaces a file. Truncating it would make ext4 write it to disk on close, during the next run.
func createAnew(name string) (*os.File, error) {
	if err := os.RemoveAll(name); err != nil {
		return nil, err
	}
	return os.Create(name)
}

// removeCores spares gcore's next run the time that replacing its file would take.
func removeCores() {
	cores, _ := filepath.Glob(coreFile + ".*")
	for _, core := range cores {
		_ = os.Remove(core) // one that stays is only overwritten
	}
}
