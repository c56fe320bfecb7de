package literal_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/swift/literal"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/frozen"
	"github.com/bonnet/bonnet/swift/layout"
)

// nowhere is a process with nothing in it. The tests of call pass literals to a real one.
type nowhere struct{}

var errEmpty = errors.New("nothing is there")

func (nowhere) Store([]byte) (memory.Address, error)                    { return 0x10000, nil }
func (nowhere) Function(string, *demangle.Node) (memory.Address, error) { return 0, errEmpty }
func (nowhere) CheckObject(memory.Address, *demangle.Node) error        { return errEmpty }
func (nowhere) ImmortalArray() ([]byte, error)                          { return make([]byte, 16), nil }

var engine = layout.NewEngine(layout.Target{SpareBits: 0xff00000000000007, LeastPointer: 4096},
	slices.Values([]layout.Library{frozen.Linux()}))

func encode(mangledType, text string) (*literal.Value, error) {
	t, err := new(demangle.Demangler).ParseType(mangledType, nil)
	if err != nil {
		return nil, err
	}
	return literal.Encode(engine, nowhere{}, engine.Of(t), text)
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]string{
		{"s4Int8V", "128", "out of range"},
		{"Su", "-1", "invalid syntax"},
		{"Si", "1 2", "nothing more"},
		{"Sb", "1", "true or false"},
		{"SS", `"a`, "closing quote"},
		{"SS", `"\u{d800}"`, "an escape"},
		{"SS", "\xff", "UTF-8"},
		{"SaySSG", "[a]", "in quotes"},
		{"SaySiG", "[1", "a comma or ]"},
		{"Si1x_Si1yt", "(y: 1, x: 2)", "the next field is x"},
		{"SDyS2iG", "[1: 2]", "no literal makes"},
		{"Say3App4LostVG", "[1]", "its elements is not known"},
		{"SV", "nil", "not optional"},
		{"SnySiG", "(2, 1)", "no literal makes"},
	} {
		if _, err := encode(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q as %s: got %v, want %q", c[1], c[0], err, c[2])
		}
	}
}

func TestLeadingZerosAreDecimal(t *testing.T) {
	for text, want := range map[string]int8{"010": 10, "+010": 10, "-010": -10, "0_9": 9, "0o10": 8, "+0x10": 16} {
		if v, err := encode("s4Int8V", text); err != nil || int8(v.Bytes[0]) != want {
			t.Errorf("%s: got %v, %v; want %d", text, v, err, want)
		}
	}
}

func FuzzEncode(f *testing.F) {
	f.Add(`(-1, ["a\u{e9}", nil], 0x1p3, true, "c")`)
	f.Fuzz(func(_ *testing.T, text string) {
		_, _ = encode("Si_SaySSSgGSfSbSVt", text) // It must only not panic.
	})
}

func ExampleEncode() {
	v, err := encode("SS_s5Int16VSgt", `("Hello", -2)`) // (String, Int16?)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("% x\n", v.Bytes)
	// Output: 48 65 6c 6c 6f 00 00 00 00 00 00 00 00 00 00 e5 fe ff 00
}
