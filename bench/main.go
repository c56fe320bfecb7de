// Bench times bonnet, and prints two Markdown tables: bonnet beside its peers, and each
// command on inputs of three sizes. scripts/bench builds the programs and starts it:
//
//	bench DIR [FLAG...] [REGEX]
//
// DIR holds bonnet and the programs of this module, and takes the inputs and outputs.
// REGEX picks rows by title.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

const resultsPage = "docs/performance.md"

var (
	onlyTable = flag.String("table", "", "run only the table `NAME`: peers or scaling")
	write     = flag.Bool("write", false, "put the rows that were run into "+resultsPage)
	once      = flag.Bool("once", false, "run each command once, for a first look")
	cpuTime   = flag.Bool("cpu", false, "measure CPU time in place of wall time, for a busy machine")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if len(os.Args) < 2 || flag.CommandLine.Parse(os.Args[2:]) != nil || flag.NArg() > 1 {
		log.Fatal("usage: bench DIR [FLAG...] [REGEX]")
	}
	if *write && (*once || *cpuTime) {
		log.Fatal("--write does not go with --once or --cpu, as the page gives medians of wall time")
	}
	if err := runTables(os.Args[1], flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// runTables measures and prints each row that matches. One that fails does not stop the rest.
func runTables(dir, pattern string) error {
	wanted, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return err
	}
	page, err := filepath.Abs(resultsPage)
	if err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}
	var outcomes []error
	for _, t := range []table{peersTable(), scalingTable()} {
		picked := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return !wanted.MatchString(r.title) })
		if len(picked) == 0 || *onlyTable != "" && *onlyTable != t.name {
			continue
		}
		fmt.Print("\n", t.header)
		for _, r := range picked {
			line, err := r.line()
			fmt.Print(line)
			if err == nil && *write {
				err = t.update(page, line)
			}
			outcomes = append(outcomes, err)
		}
	}
	if len(outcomes) == 0 {
		return fmt.Errorf("no row's title matches %q in the tables that were asked for", pattern)
	}
	return errors.Join(outcomes...)
}
