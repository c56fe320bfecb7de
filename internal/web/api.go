package web

import (
	"context"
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
		"size":           sizeReport,
		"heap/top":       topReport,
		"print":          printReport,
		"heap/census":    censusReport,
		"heap/instances": instancesReport,
		"dump":           dumpReport,
		"layout":         layoutReport,
		"info":           infoReport,
		"lookup":         lookupReport,
		"demangle":       demangleReport,
		"asm":            asmReport,
		"cost":           costReport,
		"heap/leaks":     heapLeaksReport,
		"heap/why":       heapWhyReport,
		"heap/tasks":     heapTasksReport,
	}
}

// api is what lasts from one request to the next.
type api struct {
	subject  Subject
	binary   *build    // nil for a source file.
	follower *follower // nil for a binary.
	heapMemo memo

	// Each request holds reading, and finish takes it for good.
	reading sync.RWMutex
}

func newAPI(subject Subject) *api {
	if subject.Source != nil {
		return &api{subject: subject, follower: &follower{source: *subject.Source}}
	}
	return &api{subject: subject, binary: &build{Program: subject.Program}}
}

// serve adds the endpoints. Work that requests share, such as compiling, lasts until ctx ends.
func (a *api) serve(ctx context.Context, mux *http.ServeMux) {
	mux.HandleFunc("GET /api/subject", a.describeSubject)
	for name, report := range endpoints() {
		mux.HandleFunc("GET /api/"+name, func(w http.ResponseWriter, r *http.Request) { a.answer(ctx, w, r, report) })
	}
	if a.binary != nil {
		go a.prepareOverview()
	}
}

// prepareOverview reads the program while the browser starts. The page's own request meets any error.
func (a *api) prepareOverview() {
	if a.reading.TryRLock() {
		defer a.reading.RUnlock()
		_, _ = infoReport(&request{api: a, build: a.binary})
	}
}

// finish waits for the requests under way, and admits no more.
func (a *api) finish() { a.reading.Lock() }

func (a *api) answer(ctx context.Context, w http.ResponseWriter, r *http.Request, report endpoint) {
	if !a.reading.TryRLock() {
		panic(http.ErrAbortHandler)
	}
	defer a.reading.RUnlock()
	w.Header().Set("Content-Type", "application/json")
	// A report borrows from the mapped file, so it is encoded under the guard too.
	err := memory.Guard(func() error {
		q, err := a.newRequest(ctx, r, w.Header())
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

// describeSubject tells the page which views there are, and when a source file is saved.
// It waits for no analysis.
func (a *api) describeSubject(w http.ResponseWriter, _ *http.Request) {
	described := struct {
		Name     string `json:"name"`
		HasHeap  bool   `json:"has_heap"`
		IsSource bool   `json:"is_source"`
		Revision string `json:"revision,omitempty"`
	}{Name: a.subject.Name, HasHeap: a.subject.Process != nil, IsSource: a.follower != nil}
	if described.IsSource {
		described.Revision, _ = a.follower.current()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = render.JSON(w, &described) // the browser may have gone
}

func infoReport(q *request) (any, error) {
	return remember(&q.build.memo, "info", func() (*info.Report, error) { return info.Describe(q.build.Program) })
}
