package web

import (
	"errors"
	"strconv"
	"strings"

	"github.com/bonnet/bonnet/size"
)

func sizeReport(q *request) (any, error) {
	opts, err := sizeOptions(q)
	if err != nil {
		return nil, badRequest("%w", err)
	}
	owners, err := remember(&q.build.memo, "size", func() (*size.Map, error) { return size.NewMap(q.build.Program) })
	if err != nil {
		return nil, err
	}
	report, err := owners.Report(opts)
	if err != nil {
		return nil, err
	}
	report.Rows = page(q, report.Rows)
	return report, nil
}

func sizeOptions(q *request) (opts size.Options, err error) {
	opts.In, opts.Advice = q.Values["in"], q.Get("advice") != "false"
	for key := range strings.FieldsFuncSeq(q.Get("by"), func(r rune) bool { return r == ',' }) {
		opts.By = append(opts.By, size.Key(key))
	}
	if q.Has("min-percent") {
		if opts.MinPercent, err = strconv.ParseFloat(q.Get("min-percent"), 64); err != nil {
			return opts, errors.New("min-percent must be a number")
		}
	}
	return opts, opts.Check()
}
