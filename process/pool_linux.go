package process

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/memory"
)

// A pool is the memory for one copy, outside Go's heap. Faulting in fresh pages
// costs more than filling them, so that is done before the target is stopped.
type pool struct{ data []byte }

func (p *pool) reserve(size uint64) error {
	data, err := p.take(size)
	if err != nil {
		return err
	}
	return inParallel((len(data)+pieceSize-1)/pieceSize, func(i int) error {
		piece := clip(data, uint64(i)*pieceSize, pieceSize)
		for at := 0; at < len(piece); at += smallestPage {
			piece[at] = 0
		}
		return nil
	})
}

// take returns the first size bytes of the pool, which grows if it must.
func (p *pool) take(size uint64) ([]byte, error) {
	if size > uint64(len(p.data)) {
		var (
			grown   []byte
			err     error
			rounded = int(memory.Address(size).Align(pieceSize))
		)
		if p.data == nil {
			grown, err = unix.Mmap(-1, 0, rounded, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		} else {
			grown, err = unix.Mremap(p.data, rounded, unix.MREMAP_MAYMOVE)
		}
		if err != nil {
			return nil, fmt.Errorf("there is no room for a copy of %d bytes (%w); make a core with gcore, and read that", size, err)
		}
		_ = unix.Madvise(grown, unix.MADV_HUGEPAGE) // Only speed depends on it.
		p.data = grown
	}
	return p.data[:size], nil
}

func (p *pool) release() error {
	if p.data == nil {
		return nil
	}
	err := unix.Munmap(p.data)
	if err == nil {
		p.data = nil
	}
	return err
}
