package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"sync"
)

//go:embed testdata/churn.swift
var churnSource []byte

// churn builds a program that only allocates, retains and releases.
var churn input = sync.OnceValues(func() (string, error) {
	if err := os.WriteFile("churn.swift", churnSource, 0o644); err != nil {
		return "", err
	}
	if out, err := exec.Command("swiftc", "-O", "churn.swift").CombinedOutput(); err != nil {
		return "", fmt.Errorf("swiftc: %w\n%s", err, out)
	}
	return "churn", nil
})

func traceChurn(work string, flags ...string) command {
	return append(append(command{"./bonnet", "trace"}, flags...), "--", "./churn", work)
}

func heaptrackChurn(work string) command {
	return command{"heaptrack", "-o", "heaptrack", "./churn", work}
}
