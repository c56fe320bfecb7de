package render

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain text, longer than a word":  "plain text, longer than a word",
		"Fx.👍 café":                       "Fx.👍 café",
		"12345678\x1b[31mred":             `12345678\x1b[31mred`,
		"a\nb\tc\x00":                     `a\nb\tc\x00`,
		"1234567\x7f":                     `1234567\x7f`,
		"cut \xf0\x9f and C1 \u009b":      `cut \xf0\x9f and C1 \u009b`,
		"right to left \u202egpj.exe end": `right to left \u202egpj.exe end`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSONKeepsTextButNotControls(t *testing.T) {
	const text = "<a\u009b\x1b\u202e\x7f👍>"
	var out strings.Builder
	if err := JSON(&out, text); err != nil {
		t.Fatal(err)
	}
	if want := `"<a\u009b\u001b\u202e\u007f👍>"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != text {
		t.Errorf("decoded as %q, %v", back, err)
	}
}

func TestTable(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out)
	w.Table(1, []Column{{Title: "N", Right: true}, {Title: "Name"}, {Title: "Note"}},
		[][]string{{Number(12345), "é\n", "x"}, {Number(-100), "longer", ""}})
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	const want = "      N  Name    Note\n 12,345  é\\n     x\n   -100  longer\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", out.String(), want)
	}
}

func TestLongListsAreEncodedAsShortOnesAre(t *testing.T) {
	type entry struct {
		N    int   `json:"n"`
		Rows []int `json:"rows"`
	}
	for _, n := range []int{0, batchLength, batchLength + 1, 40*batchLength + 7} {
		report := struct {
			First entry    `json:"first"`
			Rows  []entry  `json:"rows"`
			More  []*entry `json:"more,omitempty"`
			Last  string   `json:"last"`
		}{First: entry{1, []int{2}}, Last: "]"}
		for i := range n {
			report.Rows, report.More = append(report.Rows, entry{N: i}), append(report.More, &entry{-i, []int{i}})
		}
		var got strings.Builder
		want, err := json.Marshal(report)
		if err := cmp.Or(err, JSON(&got, &report)); err != nil || got.String() != string(want)+"\n" {
			t.Errorf("%d entries are encoded differently (%v)", n, err)
		}
	}
}
