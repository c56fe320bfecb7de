package graph

// A run is a stretch of objects without a wide gap, with a table from address to object.
type run struct {
	base uint64
	// before[i] counts the heap's objects that start before bucket i. One more entry ends the run.
	before []uint32
}

const (
	bucketShift = 8        // a bucket holds a few objects, and costs a 64th of the bytes that it covers
	widestGap   = 32 << 10 // which bounds the empty buckets that one object can cost
)

// At returns the object that starts at an address, or None.
func (s *Objects) At(address uint64) Object {
	if o := s.floor(address); o != None && s.Address(o) == address {
		return o
	}
	return None
}

// Around returns the object whose bytes include an address, or None.
func (s *Objects) Around(address uint64) Object {
	if o := s.floor(address); o != None && address-s.Address(o) < max(s.Size(o), 1) {
		return o
	}
	return None
}

// floor returns the last object that starts at or before an address.
func (s *Objects) floor(address uint64) Object {
	s.indexed.Do(s.index)
	low, high := 0, len(s.runs)
	for low < high {
		if middle := int(uint(low+high) >> 1); s.runs[middle].base <= address {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == 0 {
		return None
	}
	r := &s.runs[low-1]
	bucket := min((address-r.base)>>bucketShift+1, uint64(len(r.before)-1))
	o := Object(r.before[bucket] - 1)
	for s.Address(o) > address {
		o--
	}
	return o
}

func (s *Objects) index() {
	for start := 0; start < s.Len(); {
		end := start + 1
		for end < s.Len() && s.Address(Object(end))-s.Address(Object(end-1)) <= widestGap {
			end++
		}
		base := s.Address(Object(start))
		before := make([]uint32, (s.Address(Object(end-1))-base)>>bucketShift+2)
		before[0] = uint32(start)
		for i := start; i < end; i++ {
			before[(s.Address(Object(i))-base)>>bucketShift+1] = uint32(i + 1)
		}
		for i := 1; i < len(before); i++ {
			before[i] = max(before[i], before[i-1])
		}
		s.runs = append(s.runs, run{base, before})
		start = end
	}
}
