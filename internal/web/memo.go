package web

import (
	"slices"
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// recentReports is how many filtered reports of a build are kept, as there is no end of filters.
const recentReports = 6

// A build is a program, with the reports that have been made of it.
type build struct {
	*program.Program
	memo   memo // Its keys are few and fixed.
	recent memo // Its keys hold text from requests.
}

func newBuild(p *program.Program) *build {
	return &build{Program: p, recent: memo{most: recentReports}}
}

// A memo keeps whole reports, so that each page of one is only a slice.
type memo struct {
	most    int // Past this many, the least recently used is dropped. 0 keeps all.
	mutex   sync.Mutex
	entries []*memoEntry // The latest is last.
}

type memoEntry struct {
	key    string
	result func() (any, error)
}

// remember returns what compute gave for key. Callers at the same time share one run, and a
// failure is not kept. The result is shared too: copy it before cutting it to a page.
func remember[T any](m *memo, key string, compute func() (T, error)) (result T, err error) {
	entry := m.use(key, func() (result any, err error) {
		err = memory.Guard(func() (err error) {
			result, err = compute()
			return err
		})
		return result, err
	})
	found, err := entry.result()
	if err != nil {
		m.forget(entry)
		return result, err
	}
	return found.(T), nil
}

func (m *memo) use(key string, compute func() (any, error)) *memoEntry {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	entry := &memoEntry{key, sync.OnceValues(compute)}
	if i := slices.IndexFunc(m.entries, func(e *memoEntry) bool { return e.key == key }); i >= 0 {
		entry = m.entries[i]
		m.entries = slices.Delete(m.entries, i, i+1)
	} else if m.most > 0 && len(m.entries) == m.most {
		m.entries = slices.Delete(m.entries, 0, 1)
	}
	m.entries = append(m.entries, entry)
	return entry
}

func (m *memo) forget(entry *memoEntry) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.entries = slices.DeleteFunc(m.entries, func(e *memoEntry) bool { return e == entry })
}
