package code_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/code"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/memory"
)

func realPrograms(t *testing.T) map[string]*image.Image {
	return map[string]*image.Image{
		"libswiftCore":  opened.Image(t, testenv.ToolchainFile(t, "libswiftCore.so")),
		"swift-package": opened.Image(t, testenv.ToolchainFile(t, "swift-package")),
		"swiftlint":     opened.Image(t, testenv.CorpusFile(t, "swiftlint")),
	}
}

func textSection(img *image.Image) *image.Section {
	if img.Format == image.MachO {
		return img.Section("__text")
	}
	return img.Section(".text")
}

func TestSampleAgreesWithLLVM(t *testing.T) {
	for name, img := range realPrograms(t) {
		t.Run(name, func(t *testing.T) {
			functions, err := img.Functions()
			if err != nil {
				t.Fatal(err)
			}
			compareWithLLVM(t, img, image.Function{Address: functions[len(functions)/2].Address, Size: 200_000}, 1)
		})
	}
}

func TestWholeProgramsAgreeWithLLVM(t *testing.T) {
	testenv.Slow(t)
	for name, img := range realPrograms(t) {
		t.Run(name, func(t *testing.T) {
			text := textSection(img)
			compareWithLLVM(t, img, image.Function{Address: text.Address, Size: text.Size}, 16)
		})
	}
}

// compareWithLLVM checks each boundary, target and destination in a range, and the
// mnemonic of one instruction in so many.
func compareWithLLVM(t *testing.T, img *image.Image, span image.Function, spellEvery int) {
	args := []string{
		"-d", "-z", "--no-show-raw-insn", "--x86-asm-syntax=intel",
		"--start-address=" + span.Address.String(), "--stop-address=" + span.End().String(), img.Path,
	}
	cmd := exec.CommandContext(t.Context(), testenv.Tool(t, "llvm-objdump"), args...)
	listing, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var in code.Instruction
	next, count, prefix, lost := span.Address, 0, "", false
	differences := map[string]int{}
	differ := func(kind, line string) {
		if differences[kind]++; differences[kind] == 1 {
			t.Errorf("%s, first at %s", kind, line)
		}
	}
	lines := bufio.NewScanner(listing)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		line := lines.Text()
		number, text, _ := strings.Cut(line, ":")
		value, err := strconv.ParseUint(strings.TrimSpace(number), 16, 64)
		if err != nil {
			if strings.HasSuffix(line, ">:") { // LLVM starts afresh at each symbol.
				value, _ = strconv.ParseUint(strings.Fields(line)[0], 16, 64)
				next = max(memory.Address(value), span.Address)
			}
			continue
		}
		addr, words := memory.Address(value), strings.Fields(text)
		if len(words) == 1 && words[0] == "lock" { // It lists this prefix as an instruction.
			prefix = "lock "
			continue
		} else if prefix != "" {
			addr--
		}
		if addr != next && !lost {
			differ("a boundary", line)
		}
		encoding, _ := img.View(addr)
		code.Decode(&in, img.Arch, encoding, addr)
		// In data among the code, each steps over what is no instruction in its own way.
		if next, lost = in.Next(), words[0] == "<unknown>"; lost {
			prefix = ""
			continue
		}
		if words[0] == "addr32" || words[0] == "rep" && in.Op == code.Return {
			words = words[1:]
		}
		if in.IsDirect() && !strings.Contains(text, in.Target.String()) {
			differ("a target", line)
		}
		if dst, ok := firstRegister(words); ok && !in.Writes.Has(dst) && writesFirstOperand(&in, words[0]) {
			differ("the destination of "+words[0], line)
		}
		if count++; count%spellEvery == 0 || in.Op == code.Other {
			if ours, _ := code.Text(img.Arch, &in, encoding); !sameMnemonic(ours, prefix+words[0]) {
				differ(fmt.Sprintf("%q for %q", ours, words[0]), line)
			}
		}
		prefix = ""
	}
	if err := cmd.Wait(); err != nil || count == 0 {
		t.Fatalf("llvm-objdump listed %d instructions: %v", count, err)
	}
	t.Logf("%d instructions, with differences %v", count, differences)
}

// firstRegister reads a first operand that is a general register of 32 or 64 bits.
func firstRegister(words []string) (code.Reg, bool) {
	if len(words) < 2 {
		return 0, false
	}
	name := strings.TrimSuffix(words[1], ",")
	if n, err := strconv.Atoi(strings.TrimSuffix(name[1:], "d")); err == nil && strings.ContainsAny(name[:1], "rwx") {
		return code.X0 + code.Reg(n), true
	}
	at := strings.Index("ax cx dx bx sp bp si di ", name[1:]+" ")
	return code.RAX + code.Reg(at/3), len(name) == 3 && at >= 0 && strings.ContainsAny(name[:1], "re")
}

func writesFirstOperand(in *code.Instruction, mnemonic string) bool {
	switch mnemonic {
	case "cmp", "cmn", "ccmp", "ccmn", "test", "tst", "bt", "mul", "imul", "div", "idiv", "nop":
		return false
	}
	return !in.Stores && in.Op < code.Call && in.Op != code.Nop
}

// sameMnemonic allows for the other names that an instruction goes by.
func sameMnemonic(ours, theirs string) bool {
	canonical := func(name string) string {
		switch name = strings.TrimPrefix(name, "addr32 "); name {
		case "movabs":
			return "mov"
		case "fucompi":
			return "fucomip"
		case "b.hs":
			return "b.cs"
		case "b.lo":
			return "b.cc"
		}
		if strings.HasPrefix(name, "cmp") && len(name) > len("cmpps") && slices.Contains([]string{"ss", "sd", "ps", "pd"}, name[len(name)-2:]) {
			return "cmp" + name[len(name)-2:] // LLVM puts the predicate in the name.
		}
		if !strings.HasPrefix(name, "b.") {
			name, _, _ = strings.Cut(name, ".") // Apple's syntax puts the lanes here.
		}
		return strings.Replace(name, "uxtl", "ushll", 1)
	}
	return canonical(ours) == canonical(theirs) || strings.HasPrefix(ours, theirs+" ")
}
