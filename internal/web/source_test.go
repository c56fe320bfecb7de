package web

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/swift/compiler"
)

func TestUsualLevelFollowsTheFlags(t *testing.T) {
	for flags, want := range map[string]string{"": "speed", "-wmo -Osize": "size", "-O -Onone -DX": "none"} {
		f := follower{source: compiler.Source{Flags: strings.Fields(flags)}}
		if got := f.usualLevel(); got != want {
			t.Errorf("%q gives %s, want %s", flags, got, want)
		}
	}
}

func TestSavingLeavesNothingOfTheOldBuild(t *testing.T) {
	testenv.Tool(t, "swiftc")
	path := filepath.Join(t.TempDir(), "main.swift")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a := newAPI(Subject{Source: &compiler.Source{Path: path}})
	defer a.finish()
	if _, err := a.follower.build(""); err == nil || len(a.follower.current().builds.entries) > 0 {
		t.Fatalf("a missing file gave %v, or was remembered", err)
	}

	save("struct Old { var text: String }")
	all := endpoints()
	for _, question := range []string{"info", "dump?offsets", "layout", "asm", "cost", "size", "lookup?search=old"} {
		name, query, _ := strings.Cut(question, "?")
		if r := call(t.Context(), a.handler(all[name]), query); r.Code != http.StatusOK {
			t.Errorf("%s: got %d: %s", question, r.Code, r.Body)
		}
	}
	built, err := a.follower.build("speed")
	if err != nil {
		t.Fatal(err)
	}
	old, image := a.follower.current().ctx, weak.Make(built.Image)

	save("")
	a.follower.current()
	runtime.GC()
	runtime.GC() // The first only moves what pools hold.
	if image.Value() != nil || old.Err() == nil {
		t.Errorf("the old image is at %p, and its compiler's context says %v", image.Value(), old.Err())
	}
	if maps, _ := os.ReadFile("/proc/self/maps"); strings.Contains(string(maps), "libswiftCore") {
		t.Error("the standard library is still mapped")
	}
}
