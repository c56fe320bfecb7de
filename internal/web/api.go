package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/bonnet/bonnet/heap"
	"github.com/bonnet/bonnet/info"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/size"
	"github.com/bonnet/bonnet/value"
)

// An endpoint makes the report that the command of the same name prints with --json.
type endpoint func(*request) (report any, err error)

func endpoints() map[string]endpoint {
	return map[string]endpoint{
		"asm":            asmReport,
		"cost":           costReport,
		"demangle":       demangleReport,
		"dump":           dumpReport,
		"heap/census":    censusReport,
		"heap/instances": instancesReport,
		"heap/leaks":     leaksReport,
		"heap/tasks":     tasksReport,
		"heap/top":       topReport,
		"heap/why":       whyReport,
		"info":           infoReport,
		"layout":         layoutReport,
		"lookup":         lookupReport,
		"print":          printReport,
		"size":           sizeReport,
	}
}

// turnsPerEndpoint is how many of an endpoint's requests are worked on at once. An analysis
// cannot be stopped, so the others wait, and those that are given up meanwhile cost nothing.
const turnsPerEndpoint = 2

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
	return &api{subject: subject, binary: newBuild(subject.Program)}
}

func (a *api) serve(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/subject", a.describeSubject)
	for name, report := range endpoints() {
		mux.Handle("GET /api/"+name, a.handler(report))
	}
	if a.binary != nil {
		// The overview is read while the browser starts. The page's own request meets any error.
		go a.read(func() error { //nolint:errcheck // see above
			_, err := infoReport(&request{api: a, build: a.binary})
			return err
		})
	}
}

// finish stops the compiler, waits for the requests under way, and admits no more.
func (a *api) finish() {
	if a.follower != nil {
		a.follower.stop()
	}
	a.reading.Lock()
}

func (a *api) handler(report endpoint) http.HandlerFunc {
	turns := make(chan struct{}, turnsPerEndpoint)
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case turns <- struct{}{}:
		case <-r.Context().Done():
			return
		}
		// A report borrows from the mapped file, so encoding it may fail half way.
		var body bytes.Buffer
		err := a.read(func() error {
			q, err := a.newRequest(r, w.Header())
			if err != nil {
				return err
			}
			found, err := report(q)
			if err != nil {
				return err
			}
			return render.JSON(&body, found)
		})
		<-turns

		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			w.WriteHeader(statusOf(err))
			_ = render.JSON(w, map[string]string{"error": err.Error()}) // The browser may have gone.
			return
		}
		_, _ = body.WriteTo(w)
	}
}

// read runs work on the subject. A panic becomes an error, so that the page can show it.
func (a *api) read(work func() error) (err error) {
	if !a.reading.TryRLock() {
		return &refusal{context.Canceled, http.StatusServiceUnavailable}
	}
	defer a.reading.RUnlock()
	defer func() {
		if cause := recover(); cause != nil {
			err = &refusal{fmt.Errorf("this is a bug in bonnet: %v", cause), http.StatusInternalServerError}
		}
	}()
	return memory.Guard(work)
}

// A refusal is an error that does not lie with the subject.
type refusal struct {
	error
	status int
}

func badRequest(format string, args ...any) error {
	return &refusal{fmt.Errorf(format, args...), http.StatusBadRequest}
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	_, isMissing := errors.AsType[*value.MissingError](err)
	if isMissing || errors.Is(err, heap.ErrNoMatch) || errors.Is(err, size.ErrNoRow) {
		return http.StatusNotFound
	}
	return http.StatusUnprocessableEntity
}

// describeSubject tells the page which views there are, and when a source file is saved.
// It waits for no analysis.
func (a *api) describeSubject(w http.ResponseWriter, _ *http.Request) {
	described := struct {
		Name     string `json:"name"`
		HasHeap  bool   `json:"has_heap"`
		IsSource bool   `json:"is_source"`
		Revision string `json:"revision,omitempty"`
		Optimize string `json:"optimize,omitempty"`
	}{Name: a.subject.Name, HasHeap: a.subject.Process != nil, IsSource: a.follower != nil}
	if described.IsSource {
		described.Revision, described.Optimize = a.follower.current().stamp, a.follower.usualLevel()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = render.JSON(w, &described) // The browser may have gone.
}

func infoReport(q *request) (any, error) {
	return remember(&q.build.memo, "info", func() (*info.Report, error) { return info.Describe(q.build.Program) })
}
