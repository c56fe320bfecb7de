package process

import (
	"strings"
	"testing"
)

func TestRefusalNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		owner, scope string
		user         int
		want         string
	}{
		{"1000", "1", 1000, "ptrace_scope=0"},
		{"1000", "3", 0, "read a core"},
		{"33", "1", 1000, "belongs to user 33"},
		{"33", "0", 0, "--cap-add SYS_PTRACE"},
		{"1000", "", 1000, "setuid"},
	} {
		if got := refusal("0", c.owner, c.scope, c.user).Error(); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
