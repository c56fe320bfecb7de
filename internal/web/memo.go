package web

import (
	"sync"

	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/program"
)

// A build is a program, with the reports that have been made of it.
type build struct {
	*program.Program
	memo memo
}

// A memo keeps whole reports, so that each page of one is only a slice. Nothing is
// ever dropped, so a key must not hold free text from a request.
type memo struct{ reports sync.Map }

// remember returns what compute gave for key, and runs it only the first time.
// The result is shared between requests: copy it before cutting it to a page.
func remember[T any](m *memo, key string, compute func() (T, error)) (T, error) {
	once, _ := m.reports.LoadOrStore(key, sync.OnceValues(func() (result T, err error) {
		err = memory.Guard(func() (err error) {
			result, err = compute()
			return err
		})
		return result, err
	}))
	return once.(func() (T, error))()
}
