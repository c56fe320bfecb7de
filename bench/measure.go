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

// A job runs at least minRounds times, and a quick one goes on until minDuration has passed.
const (
	minRounds   = 9
	minDuration = 3 * time.Second
)

// The files of the current job, in the working folder.
const (
	inputFile  = "input"
	outputFile = "output"
	errorsFile = "errors"
	memoryFile = "memory"
	coreFile   = "core" // gcore adds a process id
)

// A sample is what one command cost.
type sample struct {
	walls     []time.Duration
	peakBytes int64
}

func (s sample) median() time.Duration {
	return slices.Sorted(slices.Values(s.walls))[len(s.walls)/2]
}

// measure runs the two commands by turns, so that a change in the machine's load falls on both.
func (j job) measure() (bonnet, peer sample, err error) {
	if err := j.linkInput(); err != nil {
		return bonnet, peer, err
	}
	commands, samples := []command{j.bonnet, j.peer}, [2]sample{}
	if j.budget > 0 {
		commands, samples[1].walls = commands[:1], []time.Duration{j.budget}
	}
	for i, c := range commands {
		if samples[i].peakBytes, err = c.peakMemory(); err != nil {
			return bonnet, peer, err
		}
	}
	for round, start := 0, time.Now(); round < minRounds || time.Since(start) < minDuration; round++ {
		for i, c := range commands {
			wall, err := c.run()
			if err == nil && j.reports != "" && i == 0 {
				wall, err = reportedTime(j.reports)
			}
			if err != nil {
				return bonnet, peer, err
			}
			samples[i].walls = append(samples[i].walls, wall)
		}
	}
	return samples[0], samples[1], nil
}

func (j job) linkInput() error {
	path := os.DevNull
	if j.input != nil {
		var err error
		if path, err = j.input(); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(inputFile); err != nil {
		return err
	}
	return os.Symlink(path, inputFile)
}

// peakMemory runs the command once, which also warms the page cache. It goes
// through GNU time, since Linux would count this process's memory in its own child's.
func (c command) peakMemory() (int64, error) {
	if _, err := append(command{"time", "--format=%M", "--output=" + memoryFile}, c...).run(); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(memoryFile)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return kibibytes << 10, err
}

// run returns the wall time of one run. Output goes to a file: some tools do less when it is the null device.
func (c command) run() (time.Duration, error) {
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
	if err != nil {
		messages, _ := os.ReadFile(errorsFile)
		return 0, fmt.Errorf("%s: %w\n%s", cmd, err, messages)
	}
	if info, err := stdout.Stat(); err != nil || info.Size() == 0 {
		return 0, fmt.Errorf("%s printed nothing", cmd)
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
