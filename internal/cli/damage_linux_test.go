package cli

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/bonnet/bonnet/image"
)

var le = binary.LittleEndian

// A stretch is a range of a file that is worth damaging. It is never empty.
type stretch struct{ offset, size int }

// telling matches the parts whose bytes steer a reader, and so get most of the damage.
var telling = regexp.MustCompile(`(?i)swift|objc|header|command|sym|str|fixup|bind|rela|reloc|export|unwind|eh_frame|debug|dynamic|starts`)

// stretchesOf returns the parts of an image, the telling ones several times over.
// Of any other file it returns the whole and its two ends, where the directories are.
func stretchesOf(path string, size int) []stretch {
	const end, emphasis = 256, 4
	found := []stretch{{0, size}, {0, min(size, end)}, {max(0, size-end), min(size, end)}}
	img, err := image.Open(path, image.Options{})
	if err != nil {
		return found
	}
	defer img.Close()
	if len(img.Data) != size {
		return found
	}
	for _, part := range img.Parts() {
		s := stretch{int(part.Offset), int(part.FileSize)}
		switch {
		case s.size == 0 || part.Name == image.PartPadding || part.Name == image.PartSignature:
		case telling.MatchString(part.Name):
			found = append(found, slices.Repeat([]stretch{s}, emphasis)...)
		default:
			found = append(found, s)
		}
	}
	return found
}

// An injury changes the start of rest, which lies within part.
type injury func(random *rand.Rand, part, rest []byte)

var injuries = []injury{flipBit, setByte, setCount, setWideCount, copyWord, copyRun, pointNearby, nudge, plantEscape}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func flipBit(random *rand.Rand, _, rest []byte) {
	rest[random.IntN(min(len(rest), 4))] ^= 1 << random.IntN(8)
}

func setByte(random *rand.Rand, _, rest []byte) {
	rest[random.IntN(min(len(rest), 4))] = byte(random.Uint32())
}

func setCount(random *rand.Rand, _, rest []byte) {
	copy(rest, le.AppendUint32(nil, oneOf[uint32](random, 0, 1, 0xffff, 1<<24, 1<<31-1, 1<<31, 1<<32-1, 1<<32-1)))
}

func setWideCount(random *rand.Rand, _, rest []byte) {
	copy(rest, le.AppendUint64(nil, oneOf[uint64](random, 0, 1<<32, 1<<40, 1<<63-1, 1<<63, 1<<64-8, 1<<64-1)))
}

func copyWord(random *rand.Rand, part, rest []byte) {
	copy(rest[:min(len(rest), oneOf(random, 4, 8))], part[random.IntN(len(part))&^3:])
}

func copyRun(random *rand.Rand, part, rest []byte) {
	copy(rest[:min(len(rest), 8<<random.IntN(6))], part[random.IntN(len(part))&^7:])
}

// pointNearby writes a relative pointer to its own record, or to one beside it.
func pointNearby(random *rand.Rand, _, rest []byte) {
	copy(rest, le.AppendUint32(nil, uint32(oneOf(random, -4, -4, -8, -12, -16, 4*(random.IntN(32)-16)))))
}

func nudge(random *rand.Rand, _, rest []byte) { rest[0] += byte(random.IntN(17) - 8) }

// plantEscape overwrites the next letters, which are probably part of a name.
func plantEscape(random *rand.Rand, _, rest []byte) {
	if at := bytes.IndexAny(rest, "aeiou"); at >= 0 {
		copy(rest[at:], oneOf(random, "\x1b[2J", "\x1b]0;x\a", "\x1b", "\r", "\b", "\x7f", "\u009b", "\x9b", "\u202e"))
	}
}

// damaged returns a copy of sound that is cut short, or corrupted within stretches.
func damaged(random *rand.Rand, sound []byte, stretches []stretch) []byte {
	data, s := slices.Clone(sound), oneOf(random, stretches...)
	if random.IntN(10) == 0 {
		return data[:s.offset+random.IntN(s.size)]
	}
	for range 1 + random.IntN(1<<random.IntN(7)) {
		if random.IntN(2) == 0 {
			s = oneOf(random, stretches...)
		}
		part := data[s.offset:][:s.size]
		oneOf(random, injuries...)(random, part, part[random.IntN(s.size)&^3:])
	}
	return data
}
