package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bonnet/bonnet/internal/testenv"
)

// An input finds or makes the file that a job reads, and returns its path.
type input func() (string, error)

// link makes this the current input, and returns its path.
func (in input) link() (path string, err error) {
	path = os.DevNull
	if in != nil {
		if path, err = in(); err != nil {
			return "", err
		}
	}
	if err := os.RemoveAll(inputFile); err != nil {
		return "", err
	}
	return path, os.Symlink(path, inputFile)
}

func corpusFile(name string) input {
	return func() (string, error) {
		entry, err := testenv.FindCorpusNamed(name)
		return entry.Path, err
	}
}

func toolchainFile(name string) input {
	return func() (string, error) { return testenv.FindToolchainFile(name) }
}

// installed finds a program on PATH.
func installed(name string) input {
	return func() (string, error) { return exec.LookPath(name) }
}

// checkoutFile finds a file of this repository, in which the program starts.
func checkoutFile(name string) input {
	path, err := filepath.Abs(name)
	return func() (string, error) { return path, err }
}

// ghcProgram finds a program that ships with GHC and is not on PATH.
func ghcProgram(name string) input {
	return func() (string, error) {
		libraries, err := exec.Command("ghc", "--print-libdir").Output()
		return filepath.Join(strings.TrimSpace(string(libraries)), "..", "bin", name), err
	}
}

// swiftNames lists count different mangled names from real binaries, one to a line.
func swiftNames(count int) input {
	sources := []struct {
		file  input
		flags []string
	}{
		{corpusFile("swiftlint"), nil},
		{toolchainFile("libswiftCore.so"), []string{"--dynamic"}},
		{toolchainFile("libFoundation.so"), []string{"--dynamic"}},
		{toolchainFile("libFoundationEssentials.so"), []string{"--dynamic"}},
	}
	return func() (string, error) {
		var list bytes.Buffer
		seen := map[string]bool{}
		for _, source := range sources {
			symbols, err := toolOutput(source.file, "llvm-nm", append(source.flags, "--just-symbol-name")...)
			if err != nil {
				return "", err
			}
			for line := range strings.Lines(string(symbols)) {
				name := strings.TrimPrefix(line, "_")
				if len(seen) < count && strings.HasPrefix(name, "$s") && !seen[name] {
					seen[name] = true
					list.WriteString(name)
				}
			}
		}
		if len(seen) < count {
			return "", fmt.Errorf("found %d names, want %d", len(seen), count)
		}
		return "names.txt", os.WriteFile("names.txt", list.Bytes(), 0o644)
	}
}

// disassembly is the first size bytes, in whole lines, of llvm-objdump's listing of a binary.
func disassembly(binary input, size int) input {
	return func() (string, error) {
		text, err := toolOutput(binary, "llvm-objdump", "--disassemble")
		if err != nil {
			return "", err
		}
		if len(text) < size {
			return "", fmt.Errorf("the disassembly has %d bytes, want %d", len(text), size)
		}
		text = text[:bytes.LastIndexByte(text[:size], '\n')+1]
		return "disassembly.txt", os.WriteFile("disassembly.txt", text, 0o644)
	}
}

func toolOutput(file input, tool string, flags ...string) ([]byte, error) {
	path, err := file()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(tool, append(flags, path)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}
