package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/asm"
	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/value"
)

// mostFunctions bounds a page of a binary's assembly, which is hundreds of times the size of its code.
const mostFunctions = 1000

func asmReport(q *request) (_ any, err error) {
	query := asm.Query{Context: q.flag("context"), Brief: q.flag("brief")}
	if query.Addresses, err = q.addresses("address"); err != nil {
		return nil, err
	}
	if query.Match, err = q.matcher(); err != nil {
		return nil, err
	}
	listing, err := asm.Select(q.build.Program, query)
	if err != nil {
		return nil, err
	}
	if q.follower == nil {
		q.limit = value.Within(q.limit, mostFunctions)
	}
	listing.Keep(q.window(listing.Len()))
	return listing.Report()
}

func costReport(q *request) (any, error) {
	opts, err := costOptions(q)
	if err != nil {
		return nil, err
	}
	ranker, err := remember(&q.build.memo, "ranker", func() (*cost.Ranker, error) { return cost.NewRanker(q.build.Program) })
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("cost %q %q %q %v %v", opts.By, opts.Modules, opts.Kinds, opts.Loops, q.Values["regex"])
	whole, err := remember(&q.build.recent, key, func() (*cost.Report, error) { return ranker.Rank(opts) })
	if err != nil {
		return nil, err
	}
	r := *whole
	if r.By == cost.ByFunction {
		r.Functions = page(q, r.Functions)
	} else {
		r.Groups = page(q, r.Groups)
	}
	return &r, nil
}

func costOptions(q *request) (opts cost.Options, err error) {
	opts = cost.Options{By: cost.Grouping(q.Get("by")), Modules: q.Values["module"], Loops: q.flag("loops")}
	if opts.By != "" && !slices.Contains(cost.Groupings(), opts.By) {
		return opts, badRequest("by must be one of %q, not %q", cost.Groupings(), opts.By)
	}
	if q.Has("kind") {
		if opts.Kinds, err = cost.ParseKinds(strings.Split(q.Get("kind"), ",")); err != nil {
			return opts, badRequest("%w", err)
		}
	}
	opts.Free = len(opts.Kinds) == 0 && !opts.Loops
	opts.Pattern, err = q.pattern("regex")
	return opts, err
}
