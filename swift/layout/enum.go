package layout

import (
	"math"
	"slices"

	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A Strategy is the way that an enum tells its cases apart.
type Strategy string

// The strategies.
const (
	Uninhabited   Strategy = "no cases"
	Singleton     Strategy = "single case"    // it is its payload, with no tag
	NoPayload     Strategy = "no payload"     // it is the number of its case
	SinglePayload Strategy = "single payload" // the payload's extra inhabitants, then tag bytes
	MultiPayload  Strategy = "multi-payload"  // the payloads' spare bits, then tag bytes
)

// An EnumLayout says how an enum's cases are stored.
type EnumLayout struct {
	Strategy Strategy
	Cases    []Case // those with a payload first, as their tags number them

	// PayloadSize bytes hold the payload. Any tag bytes follow them.
	PayloadSize, TagBytes uint64

	// SpareTagBits is how many bits of the tag lie among the payload's own.
	SpareTagBits int

	numPayloads int

	// tag is 0 to numPayloads-1 for the cases with a payload. The others share the
	// tags after those, and have their number in the payload's bits.
	tag, number bitField

	// The first inhabited cases without a payload are the payload's invalid patterns.
	inhabitants inhabitants
	inhabited   uint32

	unconfirmed bool // the payloads may have more spare bits than we know of
}

// A Case is one case of an enum.
type Case struct {
	Name string

	// Payload is nil if the case has none, or an empty one. That of an indirect case
	// is a reference, to a box that holds a Boxed.
	Payload *Layout
	Boxed   *demangle.Node
}

func (e *Engine) enum(t *demangle.Node, c *metadata.Context, b bindings) *Layout {
	declared := c.Nominal
	en := &EnumLayout{Cases: make([]Case, len(declared.Fields)), numPayloads: min(declared.PayloadCases, len(declared.Fields))}
	l := plain(t, Enum, 0, 1)
	for i, f := range declared.Fields {
		en.Cases[i].Name = f.Name
		if i >= en.numPayloads {
			continue
		}
		payload := e.payload(f, b)
		if en.Cases[i].Payload = payload; f.IsIndirect {
			en.Cases[i].Boxed = e.apply(f.Type, b)
		}
		l.absorb(payload)
		en.PayloadSize = max(en.PayloadSize, payload.Size)
		l.RetainsVary = l.RetainsVary || payload.Retains > 0 && len(declared.Fields) > 1
		if l.Retains >= 0 && (payload.Retains < 0 || payload.Retains > l.Retains) {
			l.Retains = payload.Retains
		}
	}
	if l.IsKnown() && en.PayloadSize > maxEnumSize {
		l.Unknown = "its payload is too large"
	}
	if !l.IsKnown() {
		return l
	}

	l.Enum = en
	switch {
	case len(en.Cases) == 0:
		en.Strategy = Uninhabited
	case len(en.Cases) == 1:
		l.singleton()
	case en.numPayloads == 0:
		l.noPayload()
	case en.numPayloads == 1:
		l.singlePayload()
	default:
		l.multiPayload(e.commonSpareBits(l, c))
	}
	l.Size = en.PayloadSize + en.TagBytes
	return l
}

func (e *Engine) payload(f metadata.Field, b bindings) *Layout {
	if f.IsIndirect {
		return e.of(builtinType("NativeObject"))
	}
	return e.member(f.Type, b)
}

func (l *Layout) singleton() {
	en := l.Enum
	en.Strategy = Singleton
	if payload := en.Cases[0].Payload; payload != nil {
		l.setInhabitants(payload.inhabitants)
		l.spare = spareBits{fullMask(payload.Size), payload.spare.uncertain}
		payload.clearUsedBits(l.spare.mask)
	}
}

func (l *Layout) noPayload() {
	en := l.Enum
	bits := bitsFor(uint64(len(en.Cases)))
	en.Strategy, en.TagBytes = NoPayload, bytesFor(bits)
	en.tag = byteField(0, en.TagBytes)
	l.Size, l.Alignment = en.TagBytes, en.TagBytes
	l.countFrom(uint64(len(en.Cases)), bits)
}

// maxNumberBits is how many of a payload's bits number the cases that have none.
const maxNumberBits = 32

// tagsFor returns how many tags it takes to tell apart n cases without a payload.
func (en *EnumLayout) tagsFor(n int) uint64 {
	perTag := uint64(1) << len(en.number)
	return (uint64(n) + perTag - 1) / perTag
}

func (l *Layout) singlePayload() {
	en := l.Enum
	payload, empty := en.Cases[0].Payload, len(en.Cases)-1
	en.Strategy, en.inhabitants = SinglePayload, payload.inhabitants
	en.inhabited = uint32(min(empty, int(payload.ExtraInhabitants)))
	l.setInhabitants(payload.inhabitants.after(en.inhabited))
	if en.inhabited > 0 && payload.inhabitants.code == nil {
		l.Partial = "the file does not say which values of " + payload.Type.String() + " are invalid"
	}
	if rest := empty - int(en.inhabited); rest > 0 {
		en.number = byteField(0, min(en.PayloadSize, maxNumberBits/8))
		bits := bitsFor(1 + en.tagsFor(rest))
		en.TagBytes = bytesFor(bits)
		en.tag = byteField(en.PayloadSize, en.TagBytes)
		l.spare.mask = append(make([]byte, en.PayloadSize), highMask(en.TagBytes, bits)...)
	}
}

func (l *Layout) multiPayload(common []byte) {
	en := l.Enum
	en.Strategy, en.number = MultiPayload, maskField(common, clearBits, maxNumberBits)
	tags := uint64(en.numPayloads) + en.tagsFor(len(en.Cases)-en.numPayloads)
	spare, bits := maskField(common, setBits, math.MaxInt), bitsFor(tags)

	// The tag's low bits are the highest spare bits. Any more go in tag bytes.
	en.SpareTagBits = min(bits, len(spare))
	unused := spare[:len(spare)-en.SpareTagBits]
	en.TagBytes = bytesFor(bits - en.SpareTagBits)
	en.tag = slices.Concat(spare[len(unused):], byteField(en.PayloadSize, en.TagBytes))

	l.spare.mask = slices.Concat(common, highMask(en.TagBytes, bits-en.SpareTagBits))
	en.tag[:en.SpareTagBits].clear(l.spare.mask)

	// Inhabitants use the lowest 32 of the spare bits and tag bytes.
	const width = 32
	field := slices.Concat(unused, en.tag)
	field = field[:min(len(field), width)]
	rotation := min(len(unused), len(field))
	count := uint64(maxInhabitants)
	if len(field) < width {
		count = min(1<<len(field)-tags, count)
	}
	l.setInhabitants(inhabitants{count: uint32(count), code: descending{slices.Concat(field[rotation:], field[:rotation])}})
}
