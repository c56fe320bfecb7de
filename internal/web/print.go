package web

import (
	"github.com/bonnet/bonnet/inspect"
	"github.com/bonnet/bonnet/value"
)

// mostValues bounds the values, or the words, of one answer.
const mostValues = 20_000

func printReport(q *request) (any, error) {
	opts, err := printOptions(q)
	if err != nil {
		return nil, err
	}
	h, err := q.heap()
	if err != nil {
		return nil, err
	}
	inspector, err := h.Inspector()
	if err != nil {
		return nil, err
	}
	return inspector.Read(opts)
}

// printOptions has the command's defaults. A limit of 0, or one too high, is the most that a page can use.
func printOptions(q *request) (inspect.Options, error) {
	opts := inspect.Options{Expression: q.Get("expression"), As: q.Get("as"), Type: q.Get("type"), Raw: q.flag("raw")}
	switch {
	case opts.Expression == "" && opts.Type == "":
		return opts, badRequest("print needs an expression or a type")
	case opts.As != "" && opts.Type != "":
		return opts, badRequest("as and type do not go together")
	}
	depth := 8
	if opts.Raw {
		depth = 2
	}
	opts.Limits.Values = mostValues
	for _, limit := range []struct {
		name        string
		field       *int
		usual, most int
	}{
		{"limit", &opts.Instances, 20, 1000},
		{"depth", &opts.Limits.Depth, depth, 32},
		{"length", &opts.Limits.Elements, 100, 5000},
		{"string-length", &opts.Limits.Text, 4096, 4096},
	} {
		n, err := q.number(limit.name, limit.usual)
		if err != nil {
			return opts, err
		}
		*limit.field = value.Within(n, limit.most)
	}
	return opts, nil
}
