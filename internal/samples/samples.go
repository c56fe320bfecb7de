// Package samples builds pprof profiles from stacks of names.
package samples

import (
	"io"

	"github.com/google/pprof/profile"
)

// A Measure is one of the values that each sample has.
type Measure struct{ Name, Unit string }

// A Frame is a function, or whatever stands for one, and a line in it if that is known.
type Frame struct {
	Function, File string
	Line           int
}

// A Profile is one that is being built.
type Profile struct {
	profile   profile.Profile
	functions map[Frame]*profile.Function
	locations map[Frame]*profile.Location
}

// New returns an empty profile, of which pprof shows the named measure first.
func New(shown string, measures ...Measure) *Profile {
	p := &Profile{functions: map[Frame]*profile.Function{}, locations: map[Frame]*profile.Location{}}
	p.profile.DefaultSampleType = shown
	for _, m := range measures {
		p.profile.SampleType = append(p.profile.SampleType, &profile.ValueType{Type: m.Name, Unit: m.Unit})
	}
	return p
}

// Add adds a sample, with a value for each measure. Its innermost frame is first.
func (p *Profile) Add(stack []Frame, labels map[string][]string, values ...int64) {
	sample := &profile.Sample{Value: values, Label: labels}
	for _, frame := range stack {
		sample.Location = append(sample.Location, p.location(frame))
	}
	p.profile.Sample = append(p.profile.Sample, sample)
}

func (p *Profile) location(frame Frame) *profile.Location {
	location := p.locations[frame]
	if location == nil {
		line := profile.Line{Function: p.function(Frame{Function: frame.Function, File: frame.File}), Line: int64(frame.Line)}
		location = &profile.Location{ID: uint64(len(p.locations) + 1), Line: []profile.Line{line}}
		p.profile.Location, p.locations[frame] = append(p.profile.Location, location), location
	}
	return location
}

func (p *Profile) function(frame Frame) *profile.Function {
	function := p.functions[frame]
	if function == nil {
		// Without a system name, pprof leaves generic arguments alone.
		function = &profile.Function{ID: uint64(len(p.functions) + 1), Name: frame.Function, Filename: frame.File}
		p.profile.Function, p.functions[frame] = append(p.profile.Function, function), function
	}
	return function
}

// Write writes the profile in pprof's compressed format.
func (p *Profile) Write(w io.Writer) error { return p.profile.Write(w) }
