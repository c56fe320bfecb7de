package container

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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

// Main returns what the container stands for: a bundle's executable, the best
// library of an XCFramework, or every object of a static archive.
func (c *Container) Main() ([]*Member, error) {
	if c.main.binary == nil {
		return nil, c.undecided(cmp.Or(c.main.missing, fmt.Errorf("%s: it has no one main binary", c.Path)), c.Binaries)
	}
	return c.Members(c.main.binary), nil
}

// All returns every image.
func (c *Container) All() (members []*Member) {
	for _, b := range c.Binaries {
		members = append(members, c.Members(b)...)
	}
	return members
}

// Named returns what a name stands for. It may be the end of the path of a
// binary or bundle, or an object of an archive: "Cart.o" or "libShop.a(Cart.o)".
func (c *Container) Named(name string) ([]*Member, error) {
	binary, err := c.find(name)
	switch {
	case err != nil:
		return nil, err
	case binary != nil:
		return c.Members(binary), nil
	}
	binary, object := c.main.binary, name
	if file, rest, ok := strings.Cut(name, "("); ok && strings.HasSuffix(rest, ")") {
		if archive, _ := c.find(file); archive != nil { // Otherwise the brackets are part of an object's name.
			binary, object = archive, strings.TrimSuffix(rest, ")")
		}
	}
	if binary != nil {
		members := slices.DeleteFunc(c.Members(binary), func(m *Member) bool { return m.Object == "" || !sameName(m.Object, object) })
		if len(members) > 0 {
			return members, nil
		}
	}
	return nil, c.undecided(fmt.Errorf("%s: it holds no image named %q", c.Path, name), c.Binaries)
}

// find returns the binary whose path, or whose folder's, ends with name, or nil.
func (c *Container) find(name string) (*Binary, error) {
	if only := c.Binaries[0]; only.Name == "" && sameName(only.Entry.Name(), name) {
		return only, nil
	}
	wanted := "/" + norm.NFC.String(strings.Trim(filepath.ToSlash(name), "/"))
	var matches []alias
	var binaries []*Binary
	for _, a := range c.names {
		switch held := "/" + norm.NFC.String(a.name); {
		case a.binary == nil:
		case held == wanted:
			return a.binary, nil
		case strings.HasSuffix(held, wanted):
			matches, binaries = append(matches, a), append(binaries, a.binary)
		}
	}
	if slices.Contains(binaries, c.main.binary) {
		return c.main.binary, nil
	}
	if top := best(matches); top.binary != nil || len(matches) == 0 {
		return top.binary, nil
	}
	return nil, c.undecided(fmt.Errorf("%s: several of its images are named %q", c.Path, name), binaries)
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

// A ChoiceError says that an image must be named, or named better.
type ChoiceError struct {
	Err   error
	Names []string // Those to choose from.
}

func (e *ChoiceError) Error() string { return e.Err.Error() }

func (c *Container) undecided(err error, among []*Binary) error {
	undecided := &ChoiceError{Err: err}
	for _, b := range among {
		if b.Name != "" {
			undecided.Names = append(undecided.Names, b.Name)
			continue
		}
		for _, m := range c.Members(b) {
			undecided.Names = append(undecided.Names, cmp.Or(m.Object, b.Entry.Name()))
		}
	}
	return undecided
}
