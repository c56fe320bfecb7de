package closure

import (
	"errors"
	"fmt"

	"github.com/bonnet/bonnet/ghc/infotable"
)

// A release holds all that this package knows to differ between versions of GHC. Stack frames differ too, but their
// info tables describe them.
type release struct {
	since    int // 906 for 9.6.
	lastType infotable.Type
	tso      tsoLayout
}

// A tsoLayout places the fields of StgTSO that have moved.
type tsoLayout struct {
	whyBlocked uint64 // In bytes; the rest are in words.
	blockInfo  uint64 // The id follows it.
	narrowID   bool   // The id has 32 bits.
	capability uint64 // The transaction record follows it.
	label      uint64 // 0 where labels are kept outside the heap.
	pointers   uint64 // How many follow the capability.
	words      uint64
}

const newestRelease = 914

var releases = [...]release{
	{810, infotable.CompactNFData, tsoLayout{34, 5, true, 9, 0, 3, 15}},
	{900, infotable.CompactNFData, tsoLayout{34, 5, false, 9, 0, 3, 15}},
	{906, infotable.Continuation, tsoLayout{34, 5, false, 9, 11, 4, 16}},
	{910, infotable.Continuation, tsoLayout{40, 6, false, 10, 12, 4, 17}},
	{914, infotable.AnnFrame, tsoLayout{40, 6, false, 10, 12, 4, 17}},
}

func releaseOf(version string) (found release, err error) {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return found, errors.New("its GHC runtime does not say which version it is")
	}
	number := major*100 + minor
	if number < releases[0].since || number > newestRelease {
		return found, fmt.Errorf("it was built by GHC %s, and only the heaps of 8.10 to 9.14 can be read", version)
	}
	for _, r := range releases {
		if r.since <= number {
			found = r
		}
	}
	return found, nil
}
