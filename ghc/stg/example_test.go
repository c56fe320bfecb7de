package stg_test

import (
	"fmt"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/ghc/stg"
	"github.com/bonnet/bonnet/image"
)

func ExampleNameRegisters() {
	encoding := []byte{0x4d, 0x3b, 0xa5, 0x58, 0x03, 0x00, 0x00}
	var in code.Instruction
	code.Decode(&in, image.AMD64, encoding, 0x1000)
	mnemonic, operands := code.Text(image.AMD64, &in, encoding)
	fmt.Println(mnemonic, operands)
	fmt.Println(mnemonic, stg.NameRegisters(&in, operands))
	// Output:
	// cmp r12, qword ptr [r13+0x358]
	// cmp Hp, qword ptr [BaseReg.HpLim]
}
