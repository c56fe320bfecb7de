package program

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/container"
	"github.com/bonnet/bonnet/image"
)

// Open opens the program at path: a binary, or the main one of a bundle, folder
// or zip file. For the others, and for the objects of a static archive, see
// [OpenMember].
func Open(path string, opts image.Options) (*Program, error) {
	c, err := container.Open(path, opts)
	if err != nil {
		return nil, err
	}
	p, err := openMain(c)
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	p.container = c
	return p, nil
}

func openMain(c *container.Container) (*Program, error) {
	members, err := c.Main()
	if err != nil {
		return nil, err
	}
	if len(members) > 1 {
		return nil, fmt.Errorf("%s: it is a static archive of %d objects, each a program of its own",
			members[0].Binary.Entry.Path(), len(members))
	}
	return OpenMember(members[0])
}

// OpenMember opens one image of a container, which must outlive the program.
func OpenMember(m *container.Member) (*Program, error) {
	img, err := m.Open()
	if err != nil {
		return nil, err
	}
	p := New(img)
	p.Member = m
	p.findDebugFile("")
	return p, nil
}
