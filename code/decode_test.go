package code_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
)

// A form is a line of assembly that must come back from LLVM's assembler as it went
// in. If op is set, the fields that describe its effect are checked too.
type form struct {
	text string
	want effect
}

type effect struct {
	Op        code.Op
	Dst, Src  code.Reg
	Constant  int64
	Mem       code.Memory
	Writeback int16
	Writes    code.RegSet
}

func spelt(lines string) (forms []form) {
	for line := range strings.SplitSeq(lines, ";") {
		forms = append(forms, form{text: strings.TrimSpace(line)})
	}
	return forms
}

func TestAMD64Forms(t *testing.T) {
	checkForms(t, "x86_64-linux-gnu", ".intel_syntax noprefix", append(spelt(`endbr64; vzeroupper; vzeroall; adcx rax, r9;
		adox r8d, dword ptr [rsi+rcx*4-0x8]; rorx r9, rbx, 0x3; shlx eax, ebx, ecx; andn rax, rbx, rcx; blsr r10, r11;
		sha256msg1 xmm1, xmm9; sha1rnds4 xmm1, xmm2, 0x1; vpaddd ymm1, ymm2, ymm3; lock xadd qword ptr [rdi], rax; sete al`),
		form{"push r13", effect{Op: code.Store, Src: code.R13, Mem: code.Memory{Base: code.RSP, Offset: -8}, Writeback: -8, Writes: code.RSP.Set()}},
		form{"mov eax, 0xffffffff", effect{Op: code.Const, Dst: code.RAX, Constant: 1<<32 - 1, Writes: code.RAX.Set()}},
		form{"xor r8d, r8d", effect{Op: code.Const, Dst: code.R8, Writes: code.R8.Set()}},
		form{"mov r12, qword ptr [r13+r12*8+0x10]", effect{Op: code.Load, Dst: code.R12, Mem: code.Memory{Base: code.R13, Index: code.R12, Scale: 8, Offset: 16}, Writes: code.R12.Set()}},
		form{"movups xmmword ptr [rbx], xmm9", effect{Op: code.Store, Src: code.V0 + 9, Mem: code.Memory{Base: code.RBX}}},
		form{"mov ah, bl", effect{Op: code.Other, Dst: code.RAX, Src: code.RBX, Writes: code.RAX.Set()}},
		form{"mulx rax, rbx, rcx", effect{Op: code.Other, Writes: code.SetOf(code.RAX, code.RBX)}},
		form{"div rcx", effect{Op: code.Other, Writes: code.SetOf(code.RAX, code.RDX)}},
		form{"call r11", effect{Op: code.Call, Src: code.R11}},
	))
}

func TestARM64Forms(t *testing.T) {
	x := func(n code.Reg) code.Reg { return code.X0 + n }
	checkForms(t, "aarch64-linux-gnu", ".arch armv8.5-a+fp16", append(spelt(`pacibsp; retab; braaz x3; autdzb x1; pacia x16, x17; xpaci x0;
		pacga x1, x2, sp; bti c; ldaddal x1, x2, [x3]; staddlh w1, [sp]; swpab w1, w2, [x3]; casal x0, x1, [x2];
		caspa x0, x1, x2, x3, [x4]; stlur w1, [x2, #-4]; ldapursw x1, [x2, #8]; udf #0x1; fneg h0, h8; fcvt s1, h2`),
		form{"stp x29, x30, [sp, #-16]!", effect{Op: code.StorePair, Src: code.FP, Mem: code.Memory{Base: code.SP, Offset: -16}, Writeback: -16, Writes: code.SP.Set()}},
		form{"ldr x0, [x1], #8", effect{Op: code.Load, Dst: x(0), Mem: code.Memory{Base: x(1)}, Writeback: 8, Writes: code.SetOf(x(0), x(1))}},
		form{"ldraa x8, [x9, #-24]", effect{Op: code.Load, Dst: x(8), Mem: code.Memory{Base: x(9), Offset: -24}, Writes: x(8).Set()}},
		form{"ldapr x1, [x2]", effect{Op: code.Load, Dst: x(1), Mem: code.Memory{Base: x(2)}, Writes: x(1).Set()}},
		form{"and x1, x2, #0xffffffffffffff8", effect{Op: code.And, Dst: x(1), Src: x(2), Constant: 0xffffffffffffff8, Writes: x(1).Set()}},
		form{"eor w1, w2, #0x3c3c3c3c", effect{Op: code.Xor, Dst: x(1), Src: x(2), Constant: 0x3c3c3c3c, Writes: x(1).Set()}},
		form{"sub sp, sp, #0x20", effect{Op: code.Address, Dst: code.SP, Mem: code.Memory{Base: code.SP, Offset: -32}, Writes: code.SP.Set()}},
		form{"blraa x8, x17", effect{Op: code.Call, Src: x(8), Writes: code.LR.Set()}},
		form{"autda x16, x17", effect{Op: code.Nop}},
	))
}

func checkForms(t *testing.T, triple, source string, forms []form) {
	for _, f := range forms {
		source += "\n" + f.text
	}
	path := filepath.Join(t.TempDir(), "forms.s")
	if err := os.WriteFile(path, []byte(source+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "llvm-mc", "--triple", triple, "--filetype=obj", "-o", path+".o", path)
	img := opened.Image(t, path+".o")
	text := img.Contents(img.Section(".text"))
	decoded := code.Append(nil, img.Arch, text, 0)
	if len(decoded) != len(forms) {
		t.Fatalf("%d instructions from %d lines", len(decoded), len(forms))
	}
	for i, in := range decoded {
		mnemonic, operands := code.Text(img.Arch, &in, text[in.Address:])
		if got := strings.TrimSpace(mnemonic + " " + operands); got != forms[i].text {
			t.Errorf("%q came back as %q", forms[i].text, got)
		}
		got := effect{in.Op, in.Dst, in.Src, in.Constant, in.Mem, in.Writeback, in.Writes}
		if diff := cmp.Diff(forms[i].want, got); forms[i].want.Op != code.Invalid && diff != "" {
			t.Errorf("%s:\n%s", forms[i].text, diff)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\x55\x48\x89\xe5\xc4\xe2\x79\x18\x05\x00\x00\x00\x00\x62\xf1\x7c\x48\x10\x07\xfd\x7b\xbf\xa9"))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, arch := range []image.Arch{image.AMD64, image.ARM64} {
			var constants code.Constants
			for in := range code.All(arch, text, 0) {
				if in.Len == 0 || int(in.Next()) > len(text) || int(max(in.Dst, in.Dst2, in.Src, in.Src2)) >= code.NumRegs {
					t.Fatalf("%s: %+v", arch, in)
				}
				constants.Step(in)
				if mnemonic, _ := code.Text(arch, in, text[in.Address:]); mnemonic == "" {
					t.Fatalf("%s: no text for %+v", arch, in)
				}
			}
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, path := range []string{testenv.ToolchainFile(b, "libswiftCore.so"), testenv.CorpusFile(b, "swiftlint")} {
		img := opened.Image(b, path)
		text := img.Contents(textSection(img))
		b.Run(string(img.Arch), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for range code.All(img.Arch, text, 0) {
				}
			}
		})
	}
}
