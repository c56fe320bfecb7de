package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zip" // It inflates faster than archive/zip.
)

// Limits on zip files. Code deflates to about a third of its size.
const (
	maxZipDepth = 4
	maxZipName  = 1024 // PATH_MAX on Apple's systems.
	maxInflated = min(4<<30, math.MaxInt)

	// All that is inflated from one file on disk, through any nesting, may come
	// to maxExpansion times its size, plus freeInflation.
	maxExpansion  = 100
	freeInflation = 64 << 20
)

// A zipTree is an opened zip file.
type zipTree struct {
	file   Entry
	depth  int
	budget *atomic.Int64 // The bytes that may yet be inflated; nested zips share it.
}

// enterZip returns the top folder of the zip file that data holds.
func enterZip(file Entry, data []byte) (Entry, error) {
	tree := &zipTree{file: file, depth: 1, budget: new(atomic.Int64)}
	if outer := file.zip; outer != nil {
		tree.depth, tree.budget = outer.depth+1, outer.budget
	} else {
		tree.budget.Store(freeInflation + maxExpansion*int64(len(data)))
	}
	if tree.depth > maxZipDepth {
		return Entry{}, about(file, fmt.Errorf("zip files are nested more than %d deep", maxZipDepth))
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Entry{}, about(file, fmt.Errorf("it is a zip file that is cut short or damaged (%w)", err))
	}
	const encrypted = 1 << 0 // APPNOTE.TXT, 4.4.4.
	for _, member := range reader.File {
		switch {
		case member.Flags&encrypted != 0:
			return Entry{}, about(file, errors.New("it is a zip file with a password; unpack it first"))
		case len(member.Name) > maxZipName:
			return Entry{}, about(file, fmt.Errorf("it is a zip file with a path of more than %d bytes", maxZipName))
		}
	}
	reader.File = listable(reader.File)
	return Entry{path: file.path, isDir: true, files: reader, name: ".", zip: tree}, nil
}

// listable repairs what would make io/fs refuse a whole folder: a name that is
// not UTF-8, or one that repeats. The last of a name wins, as on unpacking.
func listable(members []*zip.File) []*zip.File {
	last := make(map[string]*zip.File, len(members))
	for _, member := range members {
		member.Name = strings.ToValidUTF8(member.Name, "\uFFFD")
		last[member.Name] = member
	}
	return slices.DeleteFunc(members, func(member *zip.File) bool { return last[member.Name] != member })
}

// inflate reads a file of a zip into memory, and checks its CRC.
func (e Entry) inflate() ([]byte, error) {
	file, err := e.files.Open(e.name)
	if err != nil {
		return nil, about(e, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, about(e, err)
	}
	if err := e.zip.spend(info.Size()); err != nil {
		return nil, about(e, err)
	}
	data := make([]byte, info.Size())
	if _, err = io.ReadFull(file, data); err == nil {
		_, err = io.Copy(io.Discard, file) // The CRC is checked on meeting the end.
	}
	if err != nil {
		return nil, about(e, fmt.Errorf("it is damaged in its zip file (%w)", err))
	}
	return data, nil
}

// spend takes size bytes from the budget, or says which limit forbids it.
func (z *zipTree) spend(size int64) error {
	if size < 0 || size > maxInflated {
		return fmt.Errorf("it would inflate to more than the limit of %d GiB; unpack it first", maxInflated>>30)
	}
	if z.budget.Add(-size) < 0 {
		z.budget.Add(size)
		return fmt.Errorf("it looks like a zip bomb: it would inflate past the limit of %d times the zip file's size, plus %d MiB",
			maxExpansion, freeInflation>>20)
	}
	return nil
}
