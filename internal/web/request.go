package web

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
)

// defaultPage is how many rows of a list are sent unless limit says otherwise.
const defaultPage = 1000

// A request is one question to the API. Its parameters are named as the command's flags are.
type request struct {
	*api
	url.Values
	build         *build
	offset, limit int // A limit of 0 is none.
	header        http.Header
}

func (a *api) newRequest(ctx context.Context, r *http.Request, header http.Header) (q *request, err error) {
	q = &request{api: a, Values: r.URL.Query(), build: a.binary, header: header}
	if q.offset, err = q.number("offset", 0); err != nil {
		return nil, err
	}
	if q.limit, err = q.number("limit", defaultPage); err != nil {
		return nil, err
	}
	if a.follower != nil {
		q.build, err = a.follower.build(ctx, q.Get("optimize"))
	}
	return q, err
}

func (q *request) number(name string, otherwise int) (int, error) {
	if !q.Has(name) {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(q.Get(name), 10, 31)
	if err != nil {
		return 0, badRequest("%s must be a whole number, not %q", name, q.Get(name))
	}
	return int(n), nil
}

// window returns the bounds of the page that q asks for, in a list of total rows.
// The total goes in a header, so that the body is the command line's report.
func (q *request) window(total int) (start, end int) {
	q.header.Set("X-Total-Count", strconv.Itoa(total))
	start = min(q.offset, total)
	if q.limit == 0 {
		return start, total
	}
	return start, min(start+q.limit, total)
}

// page returns the part of a report's main list that q asks for.
func page[T any](q *request, list []T) []T {
	start, end := q.window(len(list))
	return list[start:end]
}
