package layout

import (
	"math"
	"strings"

	"github.com/bonnet/bonnet/image"
)

// A Target holds what layouts depend on in a platform (SwiftShims' System.h).
type Target struct {
	// ObjC says that Swift's objects are Objective-C's too, as on Apple's platforms.
	ObjC bool

	// SpareBits are those that are clear in every pointer to an object.
	SpareBits uint64

	// LeastPointer is the lowest address at which anything can be.
	LeastPointer uint64

	// reservedLowBits of an object pointer mark Objective-C's tagged pointers.
	reservedLowBits uint
}

// TargetOf returns the target that an image was built for.
func TargetOf(img *image.Image) Target {
	t := Target{SpareBits: 0xff00_0000_0000_0007, LeastPointer: 4 << 10}
	if img.Arch == image.ARM64 {
		t.SpareBits = 0xf000_0000_0000_0007
	}
	if img.Format == image.MachO {
		t.ObjC, t.LeastPointer = true, 4<<30
		if img.Arch == image.AMD64 && !strings.Contains(strings.ToLower(img.Platform), "simulator") {
			t.reservedLowBits = 1
		}
	}
	return t
}

// maxInhabitants is the most extra inhabitants that a type may claim.
const maxInhabitants = math.MaxInt32

// pointerInhabitants returns the addresses at which nothing can be, leaving the
// lowest bits clear.
func (t Target) pointerInhabitants(lowBits uint) inhabitants {
	count := uint32(min(t.LeastPointer>>lowBits, maxInhabitants))
	return inhabitants{count: count, code: ascending{bytes: word, shift: lowBits}}
}
