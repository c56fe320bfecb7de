package web

import (
	"strings"

	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/names"
)

func lookupReport(q *request) (any, error) {
	p := q.build.Program
	if q.Has("search") {
		return searchReport(q)
	}
	addresses, err := q.addresses("address")
	if err != nil {
		return nil, err
	} else if len(addresses) > 0 {
		return lookup.Addresses(p, addresses, p.Image.Base)
	}
	match, err := q.matcher()
	if err != nil {
		return nil, err
	} else if match == nil {
		return nil, badRequest("lookup takes one of search, regex, name and address")
	}
	report, err := lookup.Find(p, lookup.Query{Match: match})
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
	describer := names.Describer{Explain: q.flag("explain"), ExpectHaskell: q.build.Haskell() != nil}
	return describer.Report([]string{describer.Restore(name)}), nil
}
