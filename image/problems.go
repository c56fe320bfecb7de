package image

import (
	"fmt"
	"slices"
)

// maxProblems keeps a thoroughly broken file from burying its reader.
const maxProblems = 100

// Problems returns the first hundred pieces of damage met so far, each of which
// cost a part of the image. Tables are read on demand, so ask after using them.
func (img *Image) Problems() []error {
	img.mu.Lock()
	defer img.mu.Unlock()
	problems := slices.Clone(img.problems)
	if img.debug != nil {
		for _, problem := range img.debug.Problems() {
			problems = append(problems, fmt.Errorf("%s: %w", img.debug.Path, problem))
		}
	}
	return problems
}

func (img *Image) problemf(format string, args ...any) {
	img.mu.Lock()
	defer img.mu.Unlock()
	if len(img.problems) == maxProblems {
		return
	}
	problem := fmt.Errorf(format, args...)
	if !slices.ContainsFunc(img.problems, func(known error) bool { return known.Error() == problem.Error() }) {
		img.problems = append(img.problems, problem)
	}
}

// part returns as much of a range as the file holds, and records any shortfall.
func (img *Image) part(what string, offset, size uint64) []byte {
	return img.prefix(what, tail(img.Data, offset), size)
}

// prefix returns up to size bytes of data, and records any shortfall.
func (img *Image) prefix(what string, data []byte, size uint64) []byte {
	data = clip(data, 0, size)
	if uint64(len(data)) < size {
		img.problemf("%s is cut short: the file holds %d of its %d bytes", what, len(data), size)
	}
	return data
}

// reportUnnamed records that count entries of a table were lost with their names.
func (img *Image) reportUnnamed(table string, count int) {
	if count > 0 {
		img.problemf("%d entries of %s have names that cannot be read", count, table)
	}
}
