package container

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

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

// A ChoiceError says that an image must be named, or named better.
type ChoiceError struct {
	Names []string // Those to choose from.

	reason error
}

func (e *ChoiceError) Error() string { return e.reason.Error() }

func (c *Container) undecided(err error, among []*Binary) error {
	undecided := &ChoiceError{reason: err}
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
