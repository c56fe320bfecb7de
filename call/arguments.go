package call

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/internal/swift/convention"
	"github.com/bonnet/bonnet/internal/swift/literal"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/layout"
)

// An argument is a value that has been passed.
type argument struct {
	*convention.Value
	before   []byte
	address  memory.Address // Of the copy that the function may have changed.
	borrowed bool           // It is the program's own, and no copy.
	mayOwn   bool           // The function may have taken over its references, and cannot be asked.
}

// prepare fills in the frame.
func (c *call) prepare() (err error) {
	if c.signature, err = c.Signature(c.function, c.opts.Signature); err != nil {
		return err
	}
	switch s := c.signature; {
	case s.Hidden != "":
		return errors.New(s.Hidden)
	case !s.IsC && c.opts.Signature != "":
		return errors.New("--signature is for C functions; a Swift name holds its own")
	case len(s.Params) != len(c.opts.Args):
		return fmt.Errorf("it takes %d arguments, and got %d", len(s.Params), len(c.opts.Args))
	case s.Result.Layout.Size > literal.MaxSize:
		return errors.New("its result is too large")
	}
	for i, text := range c.opts.Args {
		if err := c.pass(&c.signature.Params[i], text); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	if err := c.passSelf(); err != nil {
		return err
	}
	if result := &c.signature.Result; result.IsIndirect {
		if c.result, err = c.Store(make([]byte, result.Layout.Size)); err != nil {
			return err
		}
		result.SetAddress(&c.frame.Registers, c.result)
	} else if c.signature.IsC { // A variadic function wants a bound on the float registers, in al.
		c.frame.IndirectResult = uint64(len(c.frame.Float))
	}
	c.frame.Function, err = c.Entry(c.function)
	return err
}

func (c *call) pass(v *convention.Value, text string) error {
	encoded, err := c.Encode(v.Layout, text)
	if err != nil {
		return err
	}
	addr, err := c.Store(encoded.Bytes)
	if err != nil {
		return err
	}
	c.objects = append(append(c.objects, encoded.Objects...), encoded.Kept...)
	c.place(argument{Value: v, before: encoded.Bytes, address: addr})
	return nil
}

func (c *call) place(a argument) {
	if c.arguments = append(c.arguments, a); a.IsIndirect {
		a.SetAddress(&c.frame.Registers, a.address)
	} else {
		a.Store(&c.frame.Registers, a.before)
	}
}

func (c *call) passSelf() error {
	self, text := c.signature.Self, c.opts.Self
	takesNone := self == nil || self.Layout.Kind == layout.Metatype
	switch {
	case takesNone && text != "":
		return errors.New("it is not a method of an instance, so it takes no --self")
	case self == nil:
		return nil
	case takesNone:
		addr, err := c.Metadata(self.Layout.Type.Find(demangle.Type))
		c.frame.Context = uint64(addr)
		return err
	case text == "" && self.Layout.Size == 0:
		return nil
	case text == "":
		return fmt.Errorf("it is a method, so give a %s with --self", self.Layout.Type)
	}
	var err error
	if self.Layout.Kind != layout.Reference && strings.HasPrefix(text, "0x") {
		err = c.passInPlace(self, text)
	} else {
		err = c.pass(self, text)
	}
	if err != nil {
		return fmt.Errorf("--self: %w", err)
	}
	passed := &c.arguments[len(c.arguments)-1]
	if c.signature.MayMutate {
		c.frame.Context = uint64(passed.address)
	}
	passed.mayOwn = !c.opts.Borrows
	if passed.borrowed && passed.mayOwn {
		if c.retains, err = c.counting(retain, self.Layout, passed.before); err != nil {
			return fmt.Errorf("--self: %w, which a consuming method would take from the program; if it is not one, give --borrows", err)
		}
	}
	return nil
}

// passInPlace passes a value that lies in the program's own memory.
func (c *call) passInPlace(v *convention.Value, text string) error {
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return fmt.Errorf("%.80q is not an address", text)
	}
	a := argument{Value: v, address: memory.Address(n), borrowed: true}
	if a.before, err = memory.Bytes(c.Runtime.Memory, a.address, v.Layout.Size); err == nil {
		c.place(a)
	}
	return err
}
