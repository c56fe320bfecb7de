package trace

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/bonnet/bonnet/internal/samples"
	"github.com/bonnet/bonnet/memory"
)

// Counts are what happened to a type, at a site, or in all.
type Counts struct {
	Allocations int64 `json:"allocations"`
	Bytes       int64 `json:"bytes"` // As asked for, before the allocator rounds them up.
	Retains     int64 `json:"retains"`
	Releases    int64 `json:"releases"`
}

func (c *Counts) add(other Counts) {
	c.Allocations += other.Allocations
	c.Bytes += other.Bytes
	c.Retains += other.Retains
	c.Releases += other.Releases
}

// compare puts the most allocations first, and then the most reference counting.
func (c Counts) compare(other Counts) int {
	return cmp.Or(cmp.Compare(other.Allocations, c.Allocations), cmp.Compare(other.Retains+other.Releases, c.Retains+c.Releases))
}

// A Report holds the counts of one run. Each list has its largest rows first.
type Report struct {
	Total Counts    `json:"total"`
	Types []TypeRow `json:"types"`
	Sites []Site    `json:"sites"`
	// Stacks are those of allocations. There are none without [Options.Stacks].
	Stacks []Stack `json:"stacks"`

	// These sum the rows that [Report.Limit] has cut.
	OtherTypes  Rest `json:"other_types"`
	OtherSites  Rest `json:"other_sites"`
	OtherStacks Rest `json:"other_stacks"`

	// Overflow is the part of Total that found the table full, and so has no type or site.
	Overflow Counts `json:"overflow"`
	// Matched is how many functions [Options.Only] chose, in the files that were on a stack.
	Matched *int `json:"matched,omitempty"`
	// Problems say what may be missing, or unnamed.
	Problems []string `json:"problems"`

	samples []sample
}

// A TypeRow holds the counts of one type.
type TypeRow struct {
	Type string `json:"type"`
	Counts
}

// A Frame is a call in the target's code.
type Frame struct {
	Function string         `json:"function"` // Demangled; or else its image and address.
	Image    string         `json:"image"`
	Address  memory.Address `json:"address"` // In the image: that of the instruction after the call.
	File     string         `json:"file,omitempty"`
	Line     int            `json:"line,omitempty"`
}

func (f Frame) compare(other Frame) int {
	return cmp.Or(cmp.Compare(f.Image, other.Image), cmp.Compare(f.Address, other.Address))
}

// A Site holds the counts of one type at one call.
type Site struct {
	Frame
	Type string `json:"type"`
	Counts
}

// A Stack holds the allocations of one type under one chain of calls.
type Stack struct {
	Type string `json:"type"`
	Counts
	Frames []Frame `json:"frames"` // The innermost first.
}

// Rest sums the rows that were cut from a list.
type Rest struct {
	Rows int `json:"rows"`
	Counts
}

// A sample is a site, with all the frames that were kept for it.
type sample struct {
	Site
	frames []Frame
}

// rank fills in the lists and the total from the samples.
func (r *Report) rank(stacks bool) {
	slices.SortFunc(r.samples, func(a, b sample) int {
		return cmp.Or(a.Counts.compare(b.Counts), cmp.Compare(a.Type, b.Type), slices.CompareFunc(a.frames, b.frames, Frame.compare))
	})
	types, sites := map[string]TypeRow{}, map[Site]Site{}
	r.Total, r.Stacks = r.Overflow, []Stack{}
	for _, s := range r.samples {
		r.Total.add(s.Counts)
		row := TypeRow{s.Type, types[s.Type].Counts}
		row.add(s.Counts)
		key := Site{Frame: s.Frame, Type: s.Type}
		site := Site{s.Frame, s.Type, sites[key].Counts}
		site.add(s.Counts)
		types[s.Type], sites[key] = row, site
		if stacks && s.Allocations > 0 {
			r.Stacks = append(r.Stacks, Stack{s.Type, s.Counts, s.frames})
		}
	}
	r.Types = slices.AppendSeq([]TypeRow{}, maps.Values(types))
	slices.SortFunc(r.Types, func(a, b TypeRow) int { return cmp.Or(a.compare(b.Counts), cmp.Compare(a.Type, b.Type)) })
	r.Sites = slices.AppendSeq([]Site{}, maps.Values(sites))
	slices.SortFunc(r.Sites, func(a, b Site) int {
		return cmp.Or(a.Counts.compare(b.Counts), cmp.Compare(a.Type, b.Type), a.Frame.compare(b.Frame))
	})
}

// Limit cuts each list to its first n rows, unless n is 0. The profile keeps them all.
func (r *Report) Limit(n int) {
	r.Types = limit(r.Types, n, &r.OtherTypes)
	r.Sites = limit(r.Sites, n, &r.OtherSites)
	r.Stacks = limit(r.Stacks, n, &r.OtherStacks)
}

func (c Counts) counts() Counts { return c }

func limit[Row interface{ counts() Counts }](rows []Row, n int, rest *Rest) []Row {
	if n <= 0 || len(rows) <= n {
		return rows
	}
	for _, row := range rows[n:] {
		rest.Rows++
		rest.add(row.counts())
	}
	return rows[:n]
}

// The labels of each sample in a profile.
const (
	TypeLabel = "type"
	SiteLabel = "site" // The function that is charged.
)

// WriteProfile writes every count for pprof.
func (r *Report) WriteProfile(w io.Writer) error {
	p := samples.New("alloc_objects",
		samples.Measure{Name: "alloc_objects", Unit: "count"}, samples.Measure{Name: "alloc_space", Unit: "bytes"},
		samples.Measure{Name: "retains", Unit: "count"}, samples.Measure{Name: "releases", Unit: "count"})
	add := func(s sample) {
		stack := make([]samples.Frame, len(s.frames))
		for i, f := range s.frames {
			stack[i] = samples.Frame{Function: f.Function, File: f.File, Line: f.Line}
		}
		p.Add(stack, map[string][]string{TypeLabel: {s.Type}, SiteLabel: {s.Function}}, s.Allocations, s.Bytes, s.Retains, s.Releases)
	}
	for _, s := range r.samples {
		add(s)
	}
	if full := (Frame{Function: "(table full)"}); r.Overflow != (Counts{}) {
		add(sample{Site{full, full.Function, r.Overflow}, []Frame{full}})
	}
	return p.Write(w)
}
