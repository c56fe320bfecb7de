package main

import (
	"fmt"
	"os"
	"strings"
)

// A table is one of the two in the results page, where its header finds it.
type table struct {
	name   string
	header string
	rows   []row
}

// A row has a title of its own, and the means to fill in its other cells.
type row struct {
	title   string
	measure func() (cells []string, err error)
}

// line measures the row, and returns it as Markdown.
func (r row) line() (string, error) {
	cells, err := r.measure()
	if err != nil {
		return "", fmt.Errorf("%s: %w", r.title, err)
	}
	return r.start() + strings.Join(cells, " | ") + " |\n", nil
}

func (r row) start() string { return "| " + r.title + " | " }

func (t table) update(path, line string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	merged, found := t.merge(string(page), line)
	if !found {
		return fmt.Errorf("%s lacks the header of the %s table", path, t.name)
	}
	return os.WriteFile(path, []byte(merged), 0o644)
}

// merge puts a fresh line into the page's copy of the table, and drops the rows that no longer exist.
func (t table) merge(page, fresh string) (merged string, found bool) {
	before, rest, found := strings.Cut(page, t.header)
	lines := []string{fresh}
	for strings.HasPrefix(rest, "|") {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		lines = append(lines, line+"\n")
	}
	var body strings.Builder
	for _, r := range t.rows {
		for _, line := range lines {
			if strings.HasPrefix(line, r.start()) {
				body.WriteString(line)
				break
			}
		}
	}
	return before + t.header + body.String() + rest, found
}
