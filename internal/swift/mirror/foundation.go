package mirror

import (
	"encoding/hex"
	"errors"
	"math"
	"time"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/value"
)

const uuidSize = 16

// setDate shows seconds since 2001 as a time in UTC. It reports false for a number that is no date.
func (v *view) setDate(seconds float64) bool {
	const referenceDate, farthest = 978307200, 1e11 // in Unix time; past distantPast and distantFuture
	if math.IsNaN(seconds) || math.Abs(seconds) > farthest {
		return false
	}
	whole, fraction := math.Modf(seconds)
	at := time.Unix(referenceDate+int64(whole), int64(fraction*float64(time.Second)))
	v.Set(value.Scalar, at.Round(time.Microsecond).UTC().Format(time.RFC3339Nano))
	return true
}

// dataGlance is how many bytes are shown of a Data inside another value, which pages of digits would bury.
const dataGlance = 64

// data shows Foundation's Data in hexadecimal. It goes by the names of private
// fields, and reports false if they have changed.
func (m *Mirror) data(v *view, p Place) bool {
	var failed error
	at := func(p Place, path string) Place {
		steps, _ := value.ParsePath(path) // the paths below are valid
		p, err := m.Follow("Data", p, steps)
		failed = errors.Join(failed, err)
		return p
	}
	number := func(p Place, path string) uint64 {
		if p = at(p, path); failed != nil {
			return 0
		}
		data, err := m.bytes(p)
		failed = err
		return unsigned(data).Uint64()
	}
	if len(p.Layout.Fields) != 1 {
		return false
	}
	representation := p.inner(0, p.Layout.Fields[0].Layout)
	form := m.open(representation)
	if form.Kind != value.Variant {
		return false
	}
	var start memory.Address
	var count uint64
	switch name := *form.Value.Value; name {
	case "empty":
	case "inline":
		start, count = p.Address, number(representation, ".0.length")
	case "slice", "large":
		bounds := ".0.slice"
		if name == "large" {
			bounds += ".range"
		}
		lower := number(representation, bounds+".lowerBound")
		count = number(representation, bounds+".upperBound") - lower
		start = memory.Address(number(representation, ".0.storage._bytes") - number(representation, ".0.storage._offset") + lower)
	default:
		return false
	}
	if failed != nil {
		return false
	}
	v.Storage = *form.Value.Value
	v.Note("count", count)
	shown := count
	if m.isPart && m.report.Limits.Text != 0 {
		shown = min(count, dataGlance)
	}
	if contents, err := memory.Bytes(m.rt.Memory, start, m.report.RoomFor(shown)); !v.fail(err) {
		v.Set(value.Scalar, hex.EncodeToString(contents))
		v.Omitted = count - uint64(len(contents))
	}
	return true
}
