package testenv

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
)

// recorder notes how a helper ends a test.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) end(how, message string) {
	r.ending = how + ": " + message
	runtime.Goexit()
}

func (r *recorder) Skip(args ...any)                  { r.end("skip", fmt.Sprint(args...)) }
func (r *recorder) Skipf(format string, args ...any)  { r.end("skip", fmt.Sprintf(format, args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.end("fail", fmt.Sprintf(format, args...)) }

func ending(t *testing.T, use func(testing.TB)) string {
	r := recorder{TB: t, ending: "went on"}
	var wg sync.WaitGroup
	wg.Go(func() { use(&r) })
	wg.Wait()
	return r.ending
}

func TestWhatIsMissingFailsOnlyUnderCI(t *testing.T) {
	t.Setenv("BONNET_SWIFT_VECTORS", "")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("LocalAppData", t.TempDir())
	needs := map[string]func(testing.TB){
		"no-such-tool is not installed":   func(t testing.TB) { Tool(t, "no-such-tool") },
		"BONNET_SWIFT_VECTORS is not set": func(t testing.TB) { Vectors(t) },
		"the corpus is not installed":     func(t testing.TB) { Corpus(t) },
	}
	for reason, use := range needs {
		t.Setenv("CI", "")
		expect(t, ending(t, use), "skip: "+reason)
		t.Setenv("CI", "true")
		expect(t, ending(t, use), "fail: "+reason)
	}
}

func TestSlow(t *testing.T) {
	t.Setenv("BONNET_SLOW", "")
	expect(t, ending(t, Slow), "skip: "+SlowReason)
	t.Setenv("BONNET_SLOW", "1")
	expect(t, ending(t, Slow), "went on")
}

func TestToolchainFiles(t *testing.T) {
	for _, name := range []string{"sourcekit-lsp", "libswiftCore.so", "libSwiftSyntax.so"} {
		expect(t, Output(t, "llvm-readelf", "--sections", ToolchainFile(t, name)), "swift5_type_metadata")
	}
}

func TestToolsLeaveNoTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	Output(t, "swiftc", "-print-target-info")
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%v is left (%v)", left, err)
	}
}
