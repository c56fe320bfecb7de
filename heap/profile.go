package heap

import (
	"io"

	"github.com/bonnet/bonnet/internal/samples"
)

// WriteProfile writes the tree for pprof. Each node is a sample whose stack is its owners, so that pprof's cumulative
// figure is what a type retains.
func (t *Top) WriteProfile(w io.Writer) error {
	p := samples.New("inuse_space",
		samples.Measure{Name: "inuse_objects", Unit: "count"}, samples.Measure{Name: "inuse_space", Unit: "bytes"})
	var add func(node *Node, owners []samples.Frame)
	add = func(node *Node, owners []samples.Frame) {
		stack := append([]samples.Frame{{Function: node.Type}}, owners...)
		p.Add(stack, nil, int64(node.Count+node.Rest.Count), node.Bytes+node.Rest.Bytes)
		for _, child := range node.Children {
			add(child, stack)
		}
	}
	for _, node := range t.Children {
		add(node, []samples.Frame{{Function: node.Root.String()}})
	}
	return p.Write(w)
}
