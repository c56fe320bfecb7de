package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

//go:embed testdata/objects.swift
var objectsSource []byte

//go:embed testdata/Closures.hs
var closuresSource []byte

// lifelines keeps open the standard input of each started program, which ends with this one.
var lifelines []io.Closer

// swiftProcess starts a stripped program that holds count objects. The input is its process id.
func swiftProcess(count int) input {
	return startedProcess("objects.swift", objectsSource, count, "swiftc", "-O", "-Xlinker", "-s")
}

// haskellProcess is swiftProcess for a program of GHC's.
func haskellProcess(count int) input {
	return startedProcess("Closures.hs", closuresSource, count, "ghc", "-O", "-optl-s")
}

func startedProcess(file string, source []byte, count int, compiler string, flags ...string) input {
	name := strings.TrimSuffix(file, filepath.Ext(file))
	return sync.OnceValues(func() (string, error) {
		if err := os.WriteFile(file, source, 0o644); err != nil {
			return "", err
		}
		if out, err := exec.Command(compiler, append(flags, file)...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", compiler, err, out)
		}
		program := exec.Command("./"+name, strconv.Itoa(count))
		stdin, err := program.StdinPipe()
		if err != nil {
			return "", err
		}
		lifelines = append(lifelines, stdin)
		stdout, err := program.StdoutPipe()
		if err != nil {
			return "", err
		}
		if err := program.Start(); err != nil {
			return "", err
		}
		pid, err := bufio.NewReader(stdout).ReadBytes('\n')
		if err != nil {
			return "", fmt.Errorf("%s: %w", program, err)
		}
		path := fmt.Sprintf("%s-%d.pid", name, count)
		return path, os.WriteFile(path, pid, 0o644)
	})
}

// onProcess runs a line of shell with $pid set from the input.
func onProcess(line string) command { return command{"sh", "-c", "read pid; " + line} }
