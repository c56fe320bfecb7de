package closure

import "testing"

func TestUnknownVersionsAreRefused(t *testing.T) {
	for version, since := range map[string]int{"": 0, "8.8.4": 0, "8.10.7": 810, "9.4.8": 900, "9.8.2": 906, "9.14.1": 914, "9.16.1": 0, "10.0.1": 0} {
		if r, err := releaseOf(version); r.since != since || (err == nil) != (since != 0) {
			t.Errorf("GHC %q is read as %d, with error %v; want %d", version, r.since, err, since)
		}
	}
}
