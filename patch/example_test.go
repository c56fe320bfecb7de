package patch_test

import (
	"context"
	"log"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/patch"
)

// This makes a C function return 1, until the context is done or the program ends.
func Example() {
	session, err := patch.Attach(4242)
	if err != nil {
		log.Print(err)
		return
	}
	defer session.Close()
	program := session.Modules()[0]
	returnOne := []byte{0xb8, 1, 0, 0, 0, 0xc3} // mov $1, %eax; ret
	installed, err := session.Install([]patch.Entry{{
		Module:  program,
		Address: program.Bias + 0x1130, // As nm shows it.
		Stub:    func(memory.Address) []byte { return returnOne },
	}})
	if err == nil {
		err = installed[0].Refusal
	}
	if err == nil {
		err = session.Wait(context.Background())
	}
	if err != nil {
		log.Print(err)
	}
}
