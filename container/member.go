package container

import (
	"errors"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/memory"
)

// A Member is one image of a container: a binary, or an object in a static archive.
type Member struct {
	Container *Container
	Binary    *Binary
	Object    string   // Its name in the archive, if it is in one.
	Slices    []string // The slices of the archive, if that is fat.

	data []byte // nil until it is needed.
	err  error
}

// Path says where the member is: "Shop.app/Shop", or "libShop.a(Cart.o)".
func (m *Member) Path() string { return m.qualify(m.Binary.Entry.path) }

// Name returns what [Container.Named] takes to find the member. It is empty for
// a bare binary.
func (m *Member) Name() string {
	if m.Binary.Name == "" {
		return m.Object
	}
	return m.qualify(m.Binary.Name)
}

func (m *Member) qualify(file string) string {
	if m.Object == "" {
		return file
	}
	return file + "(" + m.Object + ")"
}

// Image reads one of c's binaries as one image, with options of its own. It is valid until
// the container is closed.
func (c *Container) Image(b *Binary, opts image.Options) (*image.Image, error) {
	data, err := c.read(b)
	if err != nil {
		return nil, err
	}
	return image.Parse(b.Entry.path, data, opts)
}

// Open reads the member's image, which is valid until the container is closed.
func (m *Member) Open() (*image.Image, error) {
	data, err := m.data, m.err
	if data == nil && err == nil {
		data, err = m.Container.read(m.Binary)
	}
	if err != nil {
		return nil, err
	}
	return image.Parse(m.Path(), data, m.Container.options)
}

func (c *Container) read(b *Binary) (data []byte, err error) {
	if b.Name == "" {
		return b.data, nil
	}
	err = memory.Guard(func() error { data, err = c.load(b.Entry); return err })
	return data, err
}

// Members returns the images of one of c's binaries. There is at least one: what
// cannot be read is a member whose Open says why.
func (c *Container) Members(b *Binary) []*Member {
	whole := &Member{Binary: b, Container: c}
	if !b.mayBeArchive {
		return []*Member{whole}
	}
	if whole.data, whole.err = c.read(b); whole.err != nil {
		return []*Member{whole}
	}
	var members []*Member
	err := memory.Guard(func() error {
		slice, held := image.Slice(whole.data, c.options)
		if kindOf(slice) != archiveFile {
			members = []*Member{whole}
			return nil
		}
		files, err := readArchive(slice)
		for _, file := range files {
			members = append(members, &Member{Binary: b, Object: file.name, Slices: held, Container: c, data: file.data})
		}
		if err == nil && len(files) == 0 {
			return errors.New("it is an empty static archive")
		}
		return err
	})
	if err != nil {
		whole.err = about(b.Entry, err)
		members = append(members, whole)
	}
	return members
}
