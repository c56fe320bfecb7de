//go:build linux

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/process"
)

func TestHeapSave(t *testing.T) {
	r := testenv.Start(t, testenv.Tool(t, "sh"), nil, "-c", "echo ready; read line")
	pid, path := strconv.Itoa(r.PID), filepath.Join(t.TempDir(), "saved.core")
	if err := os.WriteFile(path, []byte("anyone may read this"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"-p", pid, "-o", path}, ""},
		{[]string{"-p", pid}, "needs -o FILE"},
		{[]string{"-o", path}, "needs -p PID or a core"},
		{[]string{pid, "-o", path}, "use -p " + pid},
		{[]string{"-p", pid, "--exe", "App", "-o", path}, "go with a core"},
		{[]string{path, "-o", path}, "would replace"},
	} {
		out, err := exec.Command("bonnet", append([]string{"heap", "save"}, c.args...)...).CombinedOutput()
		if (err == nil) != (c.want == "") || !strings.Contains(string(out), c.want) {
			t.Errorf("%v: got %q, %v; want %q", c.args, out, err, c.want)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	p, err := process.OpenCore(path, process.CoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if p.PID != r.PID {
		t.Errorf("the core is of process %d, want %d", p.PID, r.PID)
	}
}
