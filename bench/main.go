// Bench runs bonnet beside each of its peers and prints the comparison as a
// Markdown table. scripts/bench builds the programs and starts it:
//
//	bench DIR REGEX
//
// DIR holds bonnet, gomacho and page, and takes the inputs and outputs. REGEX picks jobs by title.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if len(os.Args) != 3 {
		log.Fatal("usage: bench DIR REGEX")
	}
	if err := runJobs(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

// runJobs prints a row for each job that matches. One that fails does not stop the rest.
func runJobs(dir, pattern string) error {
	wanted, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return err
	}
	picked := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return !wanted.MatchString(j.title) })
	if len(picked) == 0 {
		return fmt.Errorf("no job's title matches %q", pattern)
	}
	if err := os.Chdir(dir); err != nil {
		return err
	}

	fmt.Print(tableHeader)
	var failures []error
	for _, j := range picked {
		bonnet, peer, err := j.measure()
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", j.title, err))
			continue
		}
		fmt.Print(tableRow(j, bonnet, peer))
	}
	return errors.Join(failures...)
}
