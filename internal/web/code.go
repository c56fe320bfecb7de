package web

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
)

func asmReport(q *request) (any, error) {
	query, err := asmQuery(q)
	if err != nil {
		return nil, badRequest("%w", err)
	}
	listing, err := asm.Select(q.build.Program, query)
	if err != nil {
		return nil, err
	}
	listing.Keep(q.window(listing.Len()))
	return listing.Report()
}

func asmQuery(q *request) (query asm.Query, err error) {
	query = asm.Query{Context: q.Get("context") == "true", Brief: q.Get("brief") == "true"}
	for _, text := range q.Values["address"] {
		addr, err := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
		if err != nil {
			return query, fmt.Errorf("%q is not a hexadecimal address", text)
		}
		query.Addresses = append(query.Addresses, memory.Address(addr))
	}
	switch {
	case q.Has("name"):
		query.Match = lookup.Name(q.Get("name"))
	case q.Has("regex"):
		query.Match, err = lookup.Regexp(q.Get("regex"))
	}
	return query, err
}

func costReport(q *request) (any, error) {
	opts, err := costOptions(q)
	if err != nil {
		return nil, badRequest("%w", err)
	}
	kept, err := remember(&q.build.memo, "cost", func() (*rankings, error) {
		ranker, err := cost.NewRanker(q.build.Program)
		return &rankings{ranker: ranker, recent: map[string]*cost.Report{}}, err
	})
	if err != nil {
		return nil, err
	}
	whole, err := kept.rank(opts)
	if err != nil {
		return nil, err
	}
	report := *whole
	if report.By == cost.ByFunction {
		report.Functions = page(q, report.Functions)
	} else {
		report.Groups = page(q, report.Groups)
	}
	return &report, nil
}

func costOptions(q *request) (opts cost.Options, err error) {
	opts = cost.Options{By: cost.Grouping(q.Get("by")), Modules: q.Values["module"], Loops: q.Get("loops") == "true"}
	if opts.By != "" && !slices.Contains(cost.Groupings(), opts.By) {
		return opts, fmt.Errorf("by must be one of %v", cost.Groupings())
	}
	if q.Has("kind") {
		if opts.Kinds, err = cost.ParseKinds(strings.Split(q.Get("kind"), ",")); err != nil {
			return opts, err
		}
	}
	opts.Free = len(opts.Kinds) == 0 && !opts.Loops
	if q.Has("regex") {
		opts.Pattern, err = regexp.Compile(q.Get("regex"))
	}
	return opts, err
}

// rankings keeps only the last few reports, as there is no end of filters.
type rankings struct {
	ranker *cost.Ranker
	mutex  sync.Mutex
	recent map[string]*cost.Report
}

func (r *rankings) rank(opts cost.Options) (*cost.Report, error) {
	const kept = 4
	r.mutex.Lock()
	defer r.mutex.Unlock()
	key := fmt.Sprintf("%q %q %q %v %v", opts.By, opts.Modules, opts.Kinds, opts.Loops, opts.Pattern)
	if report, ok := r.recent[key]; ok {
		return report, nil
	}
	report, err := r.ranker.Rank(opts)
	if err != nil {
		return nil, err
	}
	if len(r.recent) == kept {
		clear(r.recent)
	}
	r.recent[key] = report
	return report, nil
}
