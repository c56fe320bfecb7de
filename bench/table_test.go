package main

import (
	"strings"
	"testing"
	"time"
)

func TestTableRow(t *testing.T) {
	const ms = time.Millisecond
	bonnet := sample{walls: []time.Duration{900 * ms, 10 * ms, 9 * ms}, peakBytes: 30e6}
	peer := sample{walls: []time.Duration{40 * ms}, peakBytes: 20e6}
	for want, j := range map[string]job{
		"| 10.0 ms | 40.0 ms | 4.00x | 3x | 30 MB | 20 MB |": {required: 3},
		"| 5x **missed** |":              {required: 5},
		"| 3x, less memory **missed** |": {required: 3, lessMemory: true},
	} {
		if got := tableRow(j, bonnet, peer); !strings.Contains(got, want) {
			t.Errorf("got %q, want it to hold %q", got, want)
		}
	}
}
