package call

import (
	"bytes"
	"encoding/binary"

	"github.com/bonnet/bonnet/internal/remote"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/mirror"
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
		if a.IsInOut || !bytes.Equal(a.before, after) {
			r.Changed = append(r.Changed, m.Read(a.Name, mirror.Detached(a.Layout, after)))
		}
		if !a.borrowed {
			releases = append(releases, c.releases(a.Layout, after)...)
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

// releases returns a call for each strong reference in a value. Where the runtime's
// symbols are gone there is none: a leak does less harm than a guess.
func (c *call) releases(l *layout.Layout, data []byte) (frames []*remote.Frame) {
	for held := range l.References(data) {
		bits, function := binary.LittleEndian.Uint64(held.Bytes), "swift_release"
		switch {
		case held.Layout.Kind == layout.Existential:
			frames = append(frames, c.releasesIn(held)...)
			continue
		case held.Layout.Ownership == layout.Bridged:
			function = "swift_bridgeObjectRelease"
		case held.Layout.Ownership != layout.Strong:
			continue
		}
		// A pointer with its top bit set is to no object, as in a small String.
		if f, err := c.Frame(function, bits); err == nil && int64(bits) > 0 {
			frames = append(frames, f)
		}
	}
	return frames
}

func (c *call) releasesIn(existential layout.Held) []*remote.Frame {
	contents, err := c.Runtime.Open(existential.Layout, existential.Bytes)
	if err != nil {
		return nil
	} else if contents.Box == 0 {
		return c.releases(contents.Type.Layout(), existential.Bytes)
	}
	f, err := c.Frame("swift_release", uint64(contents.Box))
	if err != nil {
		return nil
	}
	return []*remote.Frame{f}
}
