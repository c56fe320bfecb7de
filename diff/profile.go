package diff

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/google/pprof/profile"
)

// Limits on a profile, far above what trace writes.
const (
	maxProfileBytes   = 32 << 20 // Once it is decompressed.
	maxProfileRecords = 1 << 20  // Each takes two bytes of the file, and a hundred once it is parsed.
)

const gzipMagic = "\x1f\x8b"

// A Profile holds the counts of one run of trace, by type and by site.
type Profile struct {
	path     string
	measures []Count // Without figures.
	total    []int64
	rows     map[profileKey][]int64
	lines    map[profileKey]*Position
}

// A profileKey is a type, or a type at a site.
type profileKey struct{ site, typeName string }

// IsProfile reports whether the file at path is compressed as pprof's profiles are,
// and no program is.
func IsProfile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, len(gzipMagic))
	_, err = io.ReadFull(file, magic)
	return err == nil && string(magic) == gzipMagic
}

// OpenProfile reads a profile that trace wrote.
func OpenProfile(path string) (*Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := readProfile(file)
	if err != nil {
		return nil, fmt.Errorf("%s: not a usable pprof profile: %w", path, err)
	}
	p.path = path
	return p, nil
}

func readProfile(r io.Reader) (*Profile, error) {
	inflated, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if n, err := data.ReadFrom(io.LimitReader(inflated, maxProfileBytes+1)); err != nil {
		return nil, err
	} else if n > maxProfileBytes {
		return nil, fmt.Errorf("it holds more than %d MiB", maxProfileBytes>>20)
	}
	return parseProfile(data.Bytes())
}

func parseProfile(data []byte) (*Profile, error) {
	if countRecords(data) > maxProfileRecords {
		return nil, fmt.Errorf("it holds more than %d records", maxProfileRecords)
	}
	parsed, err := profile.ParseUncompressed(data)
	if err != nil {
		return nil, err
	}
	if err := parsed.CheckValid(); err != nil {
		return nil, err
	}
	return sumProfile(parsed)
}

// countRecords counts the fields of a protocol buffer, as far as it is well formed.
func countRecords(data []byte) (records int) {
	const wireTypeMask, lengthDelimited, fixed64, fixed32 = 7, 2, 1, 5
	for ; len(data) > 0; records++ {
		tag, n := binary.Uvarint(data)
		if n <= 0 {
			break
		}
		data = data[n:]
		value, n := binary.Uvarint(data)
		skip := uint64(max(n, 0))
		switch tag & wireTypeMask {
		case lengthDelimited:
			skip += min(value, uint64(len(data)))
		case fixed64:
			skip = 8
		case fixed32:
			skip = 4
		}
		data = data[min(skip, uint64(len(data))):]
	}
	return records
}

// The labels that trace gives each sample.
const typeLabel, siteLabel = "type", "site"

func sumProfile(parsed *profile.Profile) (*Profile, error) {
	p := &Profile{total: make([]int64, len(parsed.SampleType)), rows: map[profileKey][]int64{}, lines: map[profileKey]*Position{}}
	for _, t := range parsed.SampleType {
		p.measures = append(p.measures, measureOf(t))
	}
	// Many samples may share one long name, which is then read once.
	types, sites := remember(profileType), remember(profileSite)
	for _, sample := range parsed.Sample {
		if len(sample.Label[typeLabel]) == 0 || len(sample.Label[siteLabel]) == 0 {
			return nil, errors.New("its samples lack the labels type and site, which bonnet trace --pprof writes")
		}
		at := profileKey{sites(sample.Label[siteLabel][0]), types(sample.Label[typeLabel][0])}
		for i, n := range sample.Value {
			if p.total[i] += n; n < 0 || p.total[i] < 0 {
				return nil, errors.New("a count is negative, or too large")
			}
		}
		for _, key := range []profileKey{at, {typeName: at.typeName}} {
			if p.rows[key] == nil {
				p.rows[key] = make([]int64, len(p.total))
			}
			for i, n := range sample.Value {
				p.rows[key][i] += n
			}
		}
		if p.lines[at] == nil {
			p.lines[at] = lineOfSite(sample)
		}
	}
	return p, nil
}

// measureOf names a measure as trace's own report does.
func measureOf(t *profile.ValueType) (c Count) {
	switch c.Name = t.Type; t.Type {
	case "alloc_objects":
		c.Name = "allocations"
	case "alloc_space":
		c.Name = "bytes"
	}
	if t.Unit != "count" {
		c.Unit = t.Unit
	}
	return c
}

func remember(f func(string) string) func(string) string {
	results := map[string]string{}
	return func(s string) string {
		if _, ok := results[s]; !ok {
			results[s] = f(s)
		}
		return results[s]
	}
}

func profileType(name string) string {
	if namesAnAddress(name) {
		return "(unknown types)"
	}
	return stableName(name)
}

func profileSite(name string) string {
	if name = printedDeclaration(name); namesAnAddress(name) || strings.TrimSpace(name) == "" {
		return unnamedFunctions
	}
	return name
}

// lineOfSite returns the line in the function that a sample is charged to, or nil.
func lineOfSite(sample *profile.Sample) *Position {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			if f := line.Function; f != nil && line.Line > 0 && f.Filename != "" && f.Name == sample.Label[siteLabel][0] {
				return &Position{f.Filename, int(line.Line)}
			}
		}
	}
	return nil
}
