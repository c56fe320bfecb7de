package code_test

import (
	"fmt"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
)

func ExampleAll() {
	const start = 0x1000
	text := []byte("\x49\x8b\x45\x00\xff\x50\x58\xc3")
	for in := range code.All(image.AMD64, text, start) {
		mnemonic, operands := code.Text(image.AMD64, in, text[in.Address-start:])
		if in.Op == code.Call {
			fmt.Println(mnemonic, operands, "goes through offset", in.Mem.Offset)
		}
	}
	// Output: call qword ptr [rax+0x58] goes through offset 88
}
