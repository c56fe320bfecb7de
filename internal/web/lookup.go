package web

import (
	"strings"

	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
)

func lookupReport(q *request) (any, error) {
	p := q.build.Program
	var query lookup.Query
	var err error
	switch {
	case q.Has("search"):
		return searchReport(q)
	case q.Has("address"):
		address, err := lookup.ParseAddress(q.Get("address"))
		if err != nil {
			return nil, badRequest("%v", err)
		}
		return lookup.Addresses(p, []memory.Address{address}, p.Image.Base)
	case q.Has("name"):
		query.Match = lookup.Name(q.Get("name"))
	case q.Has("regex"):
		if query.Match, err = lookup.Regexp(q.Get("regex")); err != nil {
			return nil, badRequest("%v", err)
		}
	default:
		return nil, badRequest("lookup takes one of search, regex, name and address")
	}
	report, err := lookup.Find(p, query)
	if err != nil {
		return nil, err
	}
	report.Symbols = page(q, report.Symbols)
	return report, nil
}

// searchReport builds the index when first asked, even for no words.
func searchReport(q *request) (*lookup.Report, error) {
	index, err := remember(&q.build.memo, "index", func() (*lookup.Index, error) { return lookup.NewIndex(q.build.Program) })
	if err != nil {
		return nil, err
	}
	results, err := index.Search(q.Get("search"))
	if err != nil {
		return nil, err
	}
	return results.Report(q.window(results.Len()))
}

func demangleReport(q *request) (any, error) {
	name := strings.TrimSpace(q.Get("name"))
	if name == "" {
		return nil, badRequest("demangle takes a name")
	}
	describer := names.Describer{Explain: q.Has("explain"), ExpectHaskell: q.build.Haskell() != nil}
	return describer.Report([]string{describer.Restore(name)}), nil
}
