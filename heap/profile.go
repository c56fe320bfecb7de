package heap

import (
	"io"

	"github.com/google/pprof/profile"
)

// WriteProfile writes the tree for pprof. Each node is a sample whose stack is its owners, so that pprof's cumulative
// figure is what a type retains.
func (t *Top) WriteProfile(w io.Writer) error {
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "inuse_objects", Unit: "count"}, {Type: "inuse_space", Unit: "bytes"}},
		DefaultSampleType: "inuse_space",
	}
	locations := map[string]*profile.Location{}
	push := func(stack []*profile.Location, name string) []*profile.Location {
		location := locations[name]
		if location == nil {
			id := uint64(len(locations) + 1)
			// Without a system name, pprof leaves generic arguments alone.
			function := &profile.Function{ID: id, Name: name}
			location = &profile.Location{ID: id, Line: []profile.Line{{Function: function}}}
			p.Function, p.Location, locations[name] = append(p.Function, function), append(p.Location, location), location
		}
		return append([]*profile.Location{location}, stack...)
	}
	var add func(node *Node, owners []*profile.Location)
	add = func(node *Node, owners []*profile.Location) {
		stack := push(owners, node.Type)
		p.Sample = append(p.Sample, &profile.Sample{
			Location: stack, Value: []int64{int64(node.Count + node.Rest.Count), node.Bytes + node.Rest.Bytes},
		})
		for _, child := range node.Children {
			add(child, stack)
		}
	}
	for _, node := range t.Children {
		add(node, push(nil, node.Root.String()))
	}
	return p.Write(w)
}
