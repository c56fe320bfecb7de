package process

import (
	"os"
	"reflect"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/memory"
)

func TestOldAndNewKernelsListTheTouchedPages(t *testing.T) {
	const pages = 3000
	page := os.Getpagesize()
	data, err := unix.Mmap(-1, 0, pages*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(data) }()
	_ = unix.Madvise(data, unix.MADV_NOHUGEPAGE)
	start := memory.Address(uintptr(unsafe.Pointer(&data[0])))
	var want []span
	for at := 0; at < len(data); at += 3 * page {
		data[at], data[at+page] = 1, 1
		want = append(want, span{start: start.Add(int64(at)), end: start.Add(int64(at + 2*page))})
	}
	file, err := os.Open("/proc/self/pagemap")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, list := range []func(*Mapping) ([]span, error){pagemap{file}.touched, pagemap{file}.readEntries} {
		if got, err := list(&Mapping{Start: start, End: start.Add(int64(len(data)))}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %d runs, %v; want %d", len(got), err, len(want))
		}
	}
}
