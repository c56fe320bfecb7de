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

var (
	//go:embed testdata/objects.swift
	objectsSource string
	//go:embed testdata/Closures.hs
	closuresSource string
	//go:embed testdata/churn.swift
	churnSource string
)

// The programs that are watched as they run. Each source says what its program does.
var (
	objects  = compiled("objects.swift", objectsSource, "swiftc", "-O", "-Xlinker", "-s")
	closures = compiled("Closures.hs", closuresSource, "ghc", "-O", "-optl-s")
	churn    = compiled("churn.swift", churnSource, "swiftc", "-O")
	calls    = compiled("calls.c", callsSource(), "clang", "-falign-functions=16")
)

// callsSource has a thousand functions, and calls one more as often as its argument says.
func callsSource() string {
	var source strings.Builder
	source.WriteString("#include <stdio.h>\n#include <stdlib.h>\nvolatile long total;\nvoid hit(void) { total++; }\n")
	for i := range 1000 {
		fmt.Fprintf(&source, "void unused%d(void) { total += %[1]d; }\n", i)
	}
	source.WriteString(`int main(int n, char **v) { for (long i = atol(v[1]); i > 0; i--) hit(); printf("%ld\n", total); }`)
	return source.String()
}

// compiled builds a program that is named after its source file.
func compiled(file, source, compiler string, flags ...string) input {
	return sync.OnceValues(func() (string, error) {
		if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
			return "", err
		}
		name := strings.TrimSuffix(file, filepath.Ext(file))
		return name, runTool(compiler, append(flags, "-o", name, file)...)
	})
}

func runTool(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, out)
	}
	return nil
}

// lifelines keeps open the standard input of each started program, which ends with this one.
var lifelines []io.Closer

// holding starts a program that holds count objects. The input is a file with its process id.
func holding(program input, count int) input {
	return sync.OnceValues(func() (string, error) {
		name, err := program()
		if err != nil {
			return "", err
		}
		cmd := exec.Command("./"+name, strconv.Itoa(count))
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return "", err
		}
		lifelines = append(lifelines, stdin)
		stdout, err := cmd.StdoutPipe()
		if err != nil {
			return "", err
		}
		if err := cmd.Start(); err != nil {
			return "", err
		}
		pid, err := bufio.NewReader(stdout).ReadBytes('\n')
		if err != nil {
			return "", fmt.Errorf("%s: %w", cmd, err)
		}
		path := fmt.Sprintf("%s-%d.pid", name, count)
		return path, os.WriteFile(path, pid, 0o644)
	})
}
