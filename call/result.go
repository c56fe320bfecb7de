package call

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/internal/swift/mirror"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
)

// read fills in the report, and returns the calls that give up what the call left us owning.
func (c *call) read(r *Report) (releases []*remote.Frame, err error) {
	m, result := mirror.New(c.Runtime, c.opts.Limits), &c.signature.Result
	name, l := result.Name, result.Layout
	var data []byte
	switch r.Thrown = c.signature.Throws && c.frame.Error != 0; {
	case r.Thrown:
		name, data = "thrown", remote.Words(c.frame.Error)
		if l, err = c.anyError(); err != nil {
			return nil, err
		}
	case result.IsIndirect:
		data = c.Stored(c.result)[:l.Size]
	default:
		data = result.Load(&c.frame.Registers)
	}
	if r.Value = m.Read(name, mirror.Detached(l, data)); !c.opts.Keep {
		releases = c.releases(l, data)
	}
	for _, a := range c.arguments {
		if a.IsOwned {
			continue
		}
		after, err := memory.Bytes(c.Runtime.Memory, a.address, a.Layout.Size)
		if err != nil {
			return nil, err
		}
		changed := !bytes.Equal(a.before, after)
		if a.IsInOut || changed {
			r.Changed = append(r.Changed, m.Read(a.Name, mirror.Detached(a.Layout, after)))
		}
		// Only a mutating method changes a self that is also passed in registers.
		mutated := changed && c.signature.MayMutate
		switch {
		case a.mayOwn && !mutated:
			r.SelfRetained = len(c.releases(a.Layout, a.before)) > 0
		case !a.borrowed:
			releases = append(releases, c.releases(a.Layout, after)...)
		case a.mayOwn:
			releases = append(releases, c.releases(a.Layout, a.before)...)
		}
	}
	return releases, nil
}

func (c *call) anyError() (*layout.Layout, error) {
	t, err := new(demangle.Demangler).ParseType("s5Error_p", nil)
	if err != nil {
		return nil, err
	}
	return c.Runtime.Engine.Of(t), nil
}

// An operation is the runtime's functions that change a plain and a bridged reference's count.
type operation struct{ plain, bridged string }

var (
	retain  = operation{"swift_retain", "swift_bridgeObjectRetain"}
	release = operation{"swift_release", "swift_bridgeObjectRelease"}
)

// releases leaves out what cannot be released for certain: a leak does less harm than a guess.
func (c *call) releases(l *layout.Layout, data []byte) []*remote.Frame {
	frames, _ := c.counting(release, l, data)
	return frames
}

// counting returns a call for each strong reference in a value. The error says why
// some reference has none.
func (c *call) counting(op operation, l *layout.Layout, data []byte) (frames []*remote.Frame, missed error) {
	if l.Retains < 0 {
		missed = errors.New("it may hold references that cannot be found")
	}
	for held := range l.References(data) {
		bits, function := binary.LittleEndian.Uint64(held.Bytes), op.plain
		switch {
		case held.Layout.Kind == layout.Existential:
			contents, err := c.Runtime.Open(held.Layout, held.Bytes)
			if err != nil {
				missed = err
				continue
			}
			if bits = uint64(contents.Box); bits == 0 {
				inner, err := c.counting(op, contents.Type.Layout(), held.Bytes)
				frames, missed = append(frames, inner...), cmp.Or(missed, err)
			}
		case held.Layout.Ownership == layout.Bridged:
			function = op.bridged
		case held.Layout.Ownership != layout.Strong:
			if bits != 0 && !held.Layout.IsTrivial {
				missed = fmt.Errorf("it holds a reference that is %s", held.Layout.Ownership)
			}
			continue
		}
		if int64(bits) <= 0 { // With its top bit set it points to no object, as in a small String.
			continue
		}
		if f, err := c.Frame(function, bits); err != nil {
			missed = err
		} else {
			frames = append(frames, f)
		}
	}
	return frames, missed
}
