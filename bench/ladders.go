package main

import (
	"debug/elf"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A ladder is an input in three sizes: tiny, usual, and about ten times the usual.
type ladder struct {
	name  string
	rungs [3]rung
}

// A rung makes its input the current one. It returns how large that is, in any unit that
// its ladder keeps to, and the words that a command's $VARIABLES stand for.
type rung func() (amount float64, variables map[string]string, err error)

var (
	swiftFiles = ladder{"Swift", [3]rung{
		binary(checkoutFile("examples/shop")), binary(toolchainFile("swift-help")), binary(toolchainFile("swift-package")),
	}}
	haskellFiles = ladder{"Haskell", [3]rung{binary(closures), binary(ghcProgram("ghc-iserv")), binary(installed("pandoc"))}}
	swiftHeaps   = ladder{"Swift", [3]rung{
		process(holding(objects, 2000), 2e3), process(holding(objects, 200_000), 2e5), process(twoMillionObjects, 2e6),
	}}
	haskellHeaps = ladder{"Haskell", [3]rung{
		process(holding(closures, 2000), 2e3), process(holding(closures, 200_000), 2e5), process(holding(closures, 2_000_000), 2e6),
	}}
	nameLists = ladder{"Swift", [3]rung{
		counted(swiftNames(16), 16), counted(swiftNames(16_000), 16_000), counted(swiftNames(160_000), 160_000),
	}}
	allocations = ladder{"Swift", [3]rung{counted(churn, 2000), counted(churn, 2_000_000), counted(churn, 20_000_000)}}
	hits        = ladder{"C", [3]rung{counted(calls, 2000), counted(calls, 2_000_000), counted(calls, 20_000_000)}}
)

// binary is measured in bytes. It sets $FILE, and $ADDR to the middle of its code.
func binary(in input) rung {
	return func() (float64, map[string]string, error) {
		path, err := in.link()
		if err != nil {
			return 0, nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, nil, err
		}
		file, err := elf.Open(path)
		if err != nil {
			return 0, nil, err
		}
		defer file.Close()
		text := file.Section(".text")
		return float64(info.Size()), map[string]string{"FILE": path, "ADDR": fmt.Sprintf("%#x", text.Addr+text.Size/2)}, nil
	}
}

// process is measured in objects, and sets $PID.
func process(in input, objects float64) rung {
	return func() (float64, map[string]string, error) {
		path, err := in.link()
		if err != nil {
			return 0, nil, err
		}
		pid, err := os.ReadFile(path)
		return objects, map[string]string{"PID": strings.TrimSpace(string(pid))}, err
	}
}

// counted is measured by its count, and sets $COUNT.
func counted(in input, count int) rung {
	return func() (float64, map[string]string, error) {
		_, err := in.link()
		return float64(count), map[string]string{"COUNT": strconv.Itoa(count)}, err
	}
}
