package code

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/image"
)

// Text spells an instruction, given the bytes that it was decoded from: in Intel's
// syntax for x86-64, and in Arm's for arm64. Addresses are absolute, and a direct
// target is the last operand. What cannot be spelt is given as ".byte" or ".inst".
func Text(arch image.Arch, in *Instruction, encoding []byte) (mnemonic, operands string) {
	encoding = encoding[:in.Len]
	var text string
	if arch == image.ARM64 {
		text = arm64Text(in, encoding)
	} else {
		text = amd64Text(in, encoding)
	}
	if text == "" {
		return ".byte", strings.ReplaceAll(fmt.Sprintf("% #x", encoding), " ", ", ")
	}
	mnemonic, operands, _ = strings.Cut(text, " ")
	for isPrefixWord(mnemonic[strings.LastIndexByte(mnemonic, ' ')+1:]) && operands != "" {
		_, operands, _ = strings.Cut(operands, " ")
		mnemonic = strings.TrimSpace(text[:len(text)-len(operands)])
	}
	return mnemonic, operands
}

func isPrefixWord(word string) bool {
	switch word {
	case "lock", "rep", "repne", "bnd", "notrack", "data16", "addr32":
		return true
	}
	return false
}
