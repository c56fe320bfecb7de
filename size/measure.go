package size

import "github.com/bonnet/bonnet/program"

// Measure divides the file that holds p among the owners of its bytes.
func Measure(p *program.Program, opts Options) (*Report, error) {
	r := &Report{By: []Key{BySection}, Total: Bytes{File: uint64(len(p.Image.Data))}, Problems: p.Problems()}
	rest := r.Total.File
	for _, s := range p.Image.Sections {
		n := min(s.FileSize, rest)
		r.Rows, rest = append(r.Rows, &Row{Name: "[" + s.Name + "]", Bytes: Bytes{File: n}}), rest-n
	}
	r.Rows = append(r.Rows, &Row{Name: "[headers]", Bytes: Bytes{File: rest}})
	return r, nil
}
