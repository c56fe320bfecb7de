package process

import (
	"errors"
	"iter"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bonnet/bonnet/internal/parallel"
	"github.com/bonnet/bonnet/memory"
)

// isDevice reports whether reading m might fail, or disturb hardware.
func isDevice(m *Mapping) bool {
	if strings.HasPrefix(m.Path, "/dev/") {
		return m.Path != "/dev/zero" && !strings.HasPrefix(m.Path, "/dev/shm/")
	}
	return strings.HasPrefix(m.Path, "[vvar") || m.Path == "[vsyscall]" || strings.HasPrefix(m.Path, "anon_inode:")
}

// plan lists the memory that no module's file supplies, and that holds data.
func (l *live) plan() (plan []span, err error) {
	for i := range l.Mappings {
		m := &l.Mappings[i]
		module := l.ModuleAt(m.Start)
		switch {
		case !m.Read || isDevice(m):
		case module != nil && m.IsFile() && (m.Write || module.inWritableSegment(m)), m.Path == "[vdso]":
			plan = append(plan, span{start: m.Start, end: m.End})
		case module == nil || !m.IsFile():
			touched, err := l.pagemap.touched(m)
			if err != nil {
				return nil, err
			}
			plan = append(plan, touched...)
		}
	}
	return plan, nil
}

func totalSize(spans []span) (size uint64) {
	for _, s := range spans {
		size += s.size()
	}
	return size
}

// pieceSize is the most that one worker takes at a time. It is a whole huge page.
const pieceSize = 2 << 20

// copyAll copies the stopped target, on every core.
func (l *live) copyAll(progress func(done, total uint64)) ([]span, error) {
	plan, err := l.plan()
	if err != nil {
		return nil, err
	}
	total := totalSize(plan)
	buffer, err := l.pool.take(total)
	if err != nil {
		return nil, err
	}
	var pieces []span
	for i := range plan {
		s := &plan[i]
		s.data, buffer = buffer[:s.size():s.size()], buffer[s.size():]
		for at := s.start; at < s.end; at += pieceSize {
			pieces = append(pieces, s.part(at, min(at+pieceSize, s.end)))
		}
	}
	var done, unreadable atomic.Uint64
	if progress != nil {
		l.afterResume = tellOften(func() { progress(done.Load(), total) })
	}
	err = inParallel(len(pieces), func(i int) error {
		lost, err := l.copyPiece(pieces[i])
		unreadable.Add(lost)
		done.Add(pieces[i].size())
		return err
	})
	if err != nil {
		return nil, err
	}
	if lost := unreadable.Load(); lost > 0 {
		l.problemf("the kernel would not read %d bytes of the process, which are shown as zeros", lost)
	}
	return plan, nil
}

// copyPiece fills s, and counts the bytes of the pages that it had to skip.
func (l *live) copyPiece(s span) (lost uint64, err error) {
	for at := s.start; at < s.end; {
		n, err := l.proc.read(at, s.data[at-s.start:])
		if errors.Is(err, unix.EFAULT) {
			n = smallestPage
			if !l.pagemap.isGuard(at) {
				lost += smallestPage
			}
		} else if err != nil {
			return 0, err
		}
		at += memory.Address(n)
	}
	return lost, nil
}

// tellOften calls tell now and then, and a last time when its result is called.
func tellOften(tell func()) (finish func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				tell()
			case <-stop:
				tell()
				return
			}
		}
	}()
	return func() { close(stop); <-stopped }
}

// maxWorkers is enough to fill the memory bus.
const maxWorkers = 8

func inParallel(count int, work func(i int) error) error {
	return parallel.ShareAmong(maxWorkers, count, func(mine iter.Seq[int]) error {
		for i := range mine {
			if err := work(i); err != nil {
				return err
			}
		}
		return nil
	})
}
