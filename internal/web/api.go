package web

import (
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/memory"
)

// An endpoint makes the report that the command of the same name prints with --json.
type endpoint func(*request) (report any, err error)

func endpoints() map[string]endpoint {
	return map[string]endpoint{
		"subject": subjectReport,
		"info":    infoReport,
	}
}

// api is what lasts from one request to the next.
type api struct {
	subject  Subject
	build    *build
	heapMemo memo

	// Each request holds reading, and finish takes it for good.
	reading sync.RWMutex
}

func newAPI(subject Subject) *api {
	return &api{subject: subject, build: &build{Program: subject.Program}}
}

func (a *api) serve(mux *http.ServeMux) {
	for name, report := range endpoints() {
		mux.HandleFunc("GET /api/"+name, func(w http.ResponseWriter, r *http.Request) { a.answer(w, r, report) })
	}
}

// finish waits for the requests under way, and admits no more.
func (a *api) finish() error {
	a.reading.Lock()
	return nil
}

func (a *api) answer(w http.ResponseWriter, r *http.Request, report endpoint) {
	if !a.reading.TryRLock() {
		panic(http.ErrAbortHandler)
	}
	defer a.reading.RUnlock()
	w.Header().Set("Content-Type", "application/json")
	// A report borrows from the mapped file, so it is encoded under the guard too.
	err := memory.Guard(func() error {
		q, err := a.newRequest(r, w.Header())
		if err != nil {
			return err
		}
		found, err := report(q)
		if err != nil {
			return err
		}
		return render.JSON(w, found)
	})
	if err != nil {
		status := http.StatusUnprocessableEntity
		if refused, ok := errors.AsType[*refusal](err); ok {
			status = refused.status
		}
		w.WriteHeader(status)
		_ = render.JSON(w, map[string]string{"error": err.Error()}) // the browser may have gone
	}
}

// A refusal is an error that lies with the request, not with the subject.
type refusal struct {
	error
	status int
}

func badRequest(format string, args ...any) error {
	return &refusal{fmt.Errorf(format, args...), http.StatusBadRequest}
}

func notFound(format string, args ...any) error {
	return &refusal{fmt.Errorf(format, args...), http.StatusNotFound}
}

// subjectReport tells the page which views there are. It reads nothing.
func subjectReport(q *request) (any, error) {
	return &struct {
		Name    string `json:"name"`
		HasHeap bool   `json:"has_heap"`
	}{q.subject.Name, q.subject.Process != nil}, nil
}

func infoReport(q *request) (any, error) {
	return remember(&q.build.memo, "info", func() (*info.Report, error) { return info.Describe(q.build.Program) })
}
