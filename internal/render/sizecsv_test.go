package render_test

import (
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/size"
)

func TestCSVKeepsNamesAsText(t *testing.T) {
	r := &size.Report{By: []size.Key{size.ByModule, size.ByFunction}, Rows: []*size.Row{
		{Name: "=1+1", Rows: []*size.Row{{Name: "-[Cart total]", Bytes: size.Bytes{File: 3, Memory: 2, Inferred: 1}}, {Name: `f(a, "b")`}}},
		{Name: "@rest"},
	}}
	const want = `module,function,file_bytes,memory_bytes,inferred_bytes
'=1+1,'-[Cart total],3,2,1
'=1+1,"f(a, ""b"")",0,0,0
'@rest,,0,0,0
`
	var got strings.Builder
	if err := render.SizesCSV(&got, r); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s", err, &got)
	}
}
