package web

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/layouts"
)

func dumpReport(q *request) (any, error) {
	if !q.flag("list") && !q.Has("name") {
		return wholeDump(q)
	}
	index, err := remember(&q.build.memo, "dump index", func() (*dump.Index, error) { return dump.NewIndex(q.build.Program) })
	if err != nil {
		return nil, err
	}
	if q.Has("name") {
		excerpt := render.Spell(index.Excerpt(q.Get("name")), render.DumpOptions{})
		excerpt.Lines = page(q, excerpt.Lines)
		return excerpt, nil
	}
	listing := index.List(q.Values["module"], q.Get("filter"))
	if i := slices.IndexFunc(listing.Entries, func(e *dump.Entry) bool { return e.Name == q.Get("from") }); i >= 0 {
		q.offset = i
	}
	listing.Entries = page(q, listing.Entries)
	return listing, nil
}

func wholeDump(q *request) (_ any, err error) {
	opts := dump.Options{Modules: q.Values["module"], Language: dump.Language(q.Get("lang"))}
	if !opts.Language.IsView() {
		return nil, badRequest("lang must be swift or objc, not %q", opts.Language)
	}
	if opts.Type, err = q.pattern("type"); err != nil {
		return nil, err
	}
	if q.flag("offsets") {
		opts.Offsets = &q.subject.Search
	}
	r, err := dump.Declarations(q.build.Program, opts)
	switch {
	case err != nil:
		return nil, err
	case r.Haskell != nil:
		r.Constructors = page(q, r.Constructors)
	default:
		r.Types = page(q, r.Types)
	}
	return r, nil
}

func layoutReport(q *request) (any, error) {
	opts := layouts.Options{
		Types: q.Values["type"], Modules: q.Values["module"], Order: cmp.Or(layouts.Order(q.Get("sort")), layouts.BySize),
		Expand: q.flag("expand"), Brief: q.flag("brief"), Search: q.subject.Search,
	}
	if !slices.Contains(layouts.Orders(), opts.Order) {
		return nil, badRequest("sort must be one of %q, not %q", layouts.Orders(), opts.Order)
	}
	describe := func() (*layouts.Report, error) { return layouts.Describe(q.build.Program, opts) }
	kept := &q.build.memo
	if len(opts.Types)+len(opts.Modules) > 0 {
		kept = &q.build.recent
	}
	key := fmt.Sprintf("layout %q %q %q %v %v", opts.Types, opts.Modules, opts.Order, opts.Expand, opts.Brief)
	whole, err := remember(kept, key, describe)
	if err != nil {
		return nil, err
	}
	r := *whole
	r.Layouts = page(q, r.Layouts)
	return &r, nil
}
