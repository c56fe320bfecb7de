package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// A task is one of bonnet's commands, to be run on each size of each of its ladders.
type task struct {
	name      string
	arguments string // bonnet's, after the name
	operands  string // those of the library program, after the name
	ladders   []ladder
}

var (
	files = []ladder{swiftFiles, haskellFiles}
	heaps = []ladder{swiftHeaps, haskellHeaps}
)

var tasks = []task{
	{"info", "$FILE", "$FILE", files},
	{"demangle", "", "", []ladder{nameLists}},
	{"lookup", "$FILE -r Error|Item", "$FILE Error|Item", files},
	{"dump", "$FILE", "$FILE", files},
	{"layout", "$FILE", "$FILE", files},
	{"asm", "$FILE -a $ADDR", "$FILE $ADDR", files},
	{"cost", "$FILE", "$FILE", files},
	{"size", "$FILE", "$FILE", files},
	{"diff", "$FILE $FILE", "$FILE $FILE", files},
	{"web", "$FILE", "", files},
	{"print", "-p $PID --type Order", "$PID Order", heaps},
	{"heap census", "-p $PID", "$PID", heaps},
	{"heap instances", "-p $PID Order", "$PID Order", heaps},
	{"heap top", "-p $PID", "$PID", heaps},
	{"heap why", "-p $PID Order", "$PID Order", heaps},
	{"heap leaks", "-p $PID", "$PID", heaps},
	{"heap tasks", "-p $PID", "$PID", heaps},
	{"heap diff", "-p $PID --for 1ms", "$PID", heaps},
	{"heap save", "-p $PID -o -", "$PID", heaps},
	{"trace", "-- ./churn 1 $COUNT", "./churn 1 $COUNT", []ladder{allocations}},
	{"break", "-r ^hit$ -- ./calls $COUNT", "^hit$ ./calls $COUNT", []ladder{hits}},
	{"hook", "-p $PID -r ^nice$ --signature (Int32)->Int32 --return 0 --for 1ms", "$PID ^nice$ (Int32)->Int32 0", []ladder{swiftHeaps}},
	{"call", "-p $PID abs --signature (Int32)->Int32 7", "$PID abs (Int32)->Int32 7", []ladder{swiftHeaps}},
}

// The forms in which a task runs.
const (
	asText = iota
	asJSON
	asLibrary
	formCount
)

// samples returns the task in each of its forms.
func (t task) samples(variables map[string]string) [formCount]*sample {
	words := func(parts ...string) command {
		c := strings.Fields(strings.Join(parts, " "))
		for i := range c {
			c[i] = os.Expand(c[i], func(name string) string { return variables[name] })
		}
		return c
	}
	s := [formCount]*sample{
		asText:    {command: words("./bonnet", t.name, t.arguments)},
		asJSON:    {command: words("./bonnet", t.name, "--json", t.arguments)},
		asLibrary: {command: words("./library", strings.ReplaceAll(t.name, " ", "-"), t.operands)},
	}
	switch t.name {
	case "web": // It speaks only JSON.
		s = [formCount]*sample{{}, {command: words("./page answer", t.arguments), reports: "ms"}, {}}
	case "heap save": // It writes a core.
		s[asJSON].command = nil
	case "heap leaks":
		s[asText].negative, s[asJSON].negative = true, true
	}
	return s
}

func scalingTable() table {
	t := table{name: "scaling", header: "" +
		"| Command | Text, ms | Text, MB | JSON, ms | JSON, MB | Library, ms | Growth of time | Growth of memory |\n" +
		"|---|--:|--:|--:|--:|--:|--:|--:|\n"}
	for _, task := range tasks {
		for _, l := range task.ladders {
			t.rows = append(t.rows, row{task.name + ", " + l.name, func() ([]string, error) { return task.climb(l) }})
		}
	}
	return t
}

// A step is what a task cost on one rung.
type step struct {
	amount  float64
	samples [formCount]*sample
}

// An ascent has a step for each rung of a ladder.
type ascent [3]step

func (t task) climb(l ladder) ([]string, error) {
	var a ascent
	for i, prepare := range l.rungs {
		amount, variables, err := prepare()
		if err != nil {
			return nil, err
		}
		a[i] = step{amount, t.samples(variables)}
		if err := (effort{leastRounds: 1, mostRounds: 7, duration: 2 * time.Second}).measure(a[i].samples[:]...); err != nil {
			return nil, err
		}
	}
	return a.cells(), nil
}

func (a ascent) cells() []string {
	ms, mb := (*sample).milliseconds, (*sample).megabytes
	return []string{
		a.figures(asText, ms), a.figures(asText, mb), a.figures(asJSON, ms), a.figures(asJSON, mb), a.figures(asLibrary, ms),
		a.growth(ms), a.growth(mb),
	}
}

// figures gives one form's figure at each size.
func (a ascent) figures(form int, figure func(*sample) float64) string {
	var each []string
	for _, step := range a {
		if s := step.samples[form]; s.command != nil {
			each = append(each, fmt.Sprintf("%.0f", figure(s)))
		}
	}
	return strings.Join(each, " / ")
}

// linear is the most growth that is put down to noise, and to a cache that no longer holds the input.
const linear = 1.3

// growth is the figure for each unit of the large input over that of the usual one, in the form where it is worst.
func (a ascent) growth(figure func(*sample) float64) string {
	usual, large := a[1], a[2]
	var growths []float64
	for form, s := range large.samples {
		if s.command != nil {
			growths = append(growths, figure(s)/large.amount/(figure(usual.samples[form])/usual.amount))
		}
	}
	worst := slices.Max(growths)
	if worst > linear {
		return fmt.Sprintf("**%.2f, worse than linear**", worst)
	}
	return fmt.Sprintf("%.2f", worst)
}
