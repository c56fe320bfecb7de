package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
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

func (a *api) newRequest(r *http.Request, header http.Header) (q *request, err error) {
	q = &request{api: a, Values: r.URL.Query(), build: a.binary, header: header}
	if q.offset, err = q.number("offset", 0); err != nil {
		return nil, err
	}
	if q.limit, err = q.number("limit", defaultPage); err != nil {
		return nil, err
	}
	if a.follower != nil {
		q.build, err = a.follower.build(q.Get("optimize"))
	}
	return q, err
}

// flag reports whether a parameter is given, and not as "false".
func (q *request) flag(name string) bool { return q.Has(name) && q.Get(name) != "false" }

func (q *request) number(name string, otherwise int) (int, error) {
	if !q.Has(name) {
		return otherwise, nil
	}
	// At 30 bits, an offset and a limit add up to an int on any machine.
	n, err := strconv.ParseUint(q.Get(name), 10, 30)
	if err != nil {
		return 0, badRequest("%s must be a whole number, not %q", name, q.Get(name))
	}
	return int(n), nil
}

// addresses returns each value of a parameter.
func (q *request) addresses(name string) (addresses []memory.Address, err error) {
	for _, text := range q.Values[name] {
		address, err := lookup.ParseAddress(text)
		if err != nil {
			return nil, badRequest("%w", err)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

// pattern returns nil for a parameter that is not given.
func (q *request) pattern(name string) (pattern *regexp.Regexp, err error) {
	if q.Has(name) {
		if pattern, err = regexp.Compile(q.Get(name)); err != nil {
			return nil, badRequest("%w", err)
		}
	}
	return pattern, nil
}

// matcher returns what name or regex asks for, or nil if neither is given.
func (q *request) matcher() (match lookup.Matcher, err error) {
	if q.Has("name") {
		return lookup.Name(q.Get("name")), nil
	}
	if q.Has("regex") {
		if match, err = lookup.Regexp(q.Get("regex")); err != nil {
			return nil, badRequest("%w", err)
		}
	}
	return match, nil
}

// window returns the bounds of the page that q asks for, in a list of total rows.
// They go in headers, so that the body is the command line's report.
func (q *request) window(total int) (start, end int) {
	start = min(q.offset, total)
	q.header.Set("X-Total-Count", strconv.Itoa(total))
	q.header.Set("X-Offset", strconv.Itoa(start))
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
