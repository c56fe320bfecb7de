package process

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/memory"
)

// A pagemap tells which pages of a process hold data. The records and bits are
// those of the kernel's admin-guide/mm/pagemap.rst.
type pagemap struct{ *os.File }

// touched lists the runs of pages in m that are in memory or in swap.
func (f pagemap) touched(m *Mapping) ([]span, error) {
	if runs, err := f.scan(m); err == nil {
		return runs, nil
	}
	return f.readEntries(m)
}

func appendRun(runs []span, start, end memory.Address) []span {
	if n := len(runs); n > 0 && runs[n-1].end == start {
		runs[n-1].end = end
		return runs
	}
	return append(runs, span{start: start, end: end})
}

// scanRequest is struct pm_scan_arg, and scanRegion is struct page_region.
type (
	scanRequest struct {
		size, _        uint64
		start, end, _  memory.Address
		regions        *scanRegion
		count, _       uint64
		_, _, anyOf, _ uint64 // Masks of categories.
	}
	scanRegion struct {
		start, end memory.Address
		_          uint64
	}
)

const (
	pagemapScan = 0xc0606610 // PAGEMAP_SCAN

	scanPresent = 1 << 3
	scanSwapped = 1 << 4
)

// scan asks Linux 6.7 or later, which passes over an empty terabyte at once.
func (f pagemap) scan(m *Mapping) (runs []span, err error) {
	var regions [256]scanRegion
	request := scanRequest{
		size: uint64(unsafe.Sizeof(scanRequest{})), start: m.Start, end: m.End,
		regions: &regions[0], count: uint64(len(regions)), anyOf: scanPresent | scanSwapped,
	}
	for request.start < m.End {
		count, _, errno := unix.Syscall(unix.SYS_IOCTL, f.Fd(), pagemapScan, uintptr(unsafe.Pointer(&request)))
		if errno != 0 {
			return nil, errno
		}
		for _, region := range regions[:count] {
			runs = appendRun(runs, region.start, region.end)
		}
		if count < uintptr(len(regions)) {
			break
		}
		request.start = regions[count-1].end
	}
	return runs, nil
}

const (
	entrySize    = 8
	entryPresent = 1 << 63
	entrySwapped = 1 << 62
	entryGuard   = 1 << 58
)

// isGuard reports whether addr is in a guard page, which is listed as swapped but holds nothing.
func (f pagemap) isGuard(addr memory.Address) bool {
	var entry [entrySize]byte
	_, err := f.ReadAt(entry[:], int64(addr)/int64(os.Getpagesize())*entrySize)
	return err == nil && le.Uint64(entry[:])&entryGuard != 0
}

// readEntries asks any kernel, at the cost of an entry for every page.
func (f pagemap) readEntries(m *Mapping) (runs []span, err error) {
	page := memory.Address(os.Getpagesize())
	entries := make([]byte, min(m.Size()/uint64(page), 1<<15)*entrySize)
	for at := m.Start; at < m.End; {
		batch := clip(entries, 0, uint64((m.End-at)/page*entrySize))
		if _, err := f.ReadAt(batch, int64(at/page*entrySize)); errors.Is(err, io.EOF) {
			return nil, ErrEnded
		} else if err != nil {
			return nil, err
		}
		for ; len(batch) > 0; batch, at = batch[entrySize:], at+page {
			if le.Uint64(batch)&(entryPresent|entrySwapped) != 0 {
				runs = appendRun(runs, at, at+page)
			}
		}
	}
	return runs, nil
}
