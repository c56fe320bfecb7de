package sites

import "testing"

func TestAreTwins(t *testing.T) {
	const grow = "$sSa6appendyyxnF"
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{grow + "Si_Tg5", grow + "Si_Tgq5", true},
		{grow + "Si_Tgq5", grow + "Si_Tg5", true},
		{grow + "Si_Tg5", grow + "Su_Tgq5", false},
		{"", "", false}, // Names recovered from the metadata have no text.
	} {
		if got := areTwins(c.a, c.b); got != c.want {
			t.Errorf("%q and %q: %v", c.a, c.b, got)
		}
	}
}
