package dump_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/testenv"
)

// compiledObject returns the object file that a fixture is linked from.
func compiledObject(t *testing.T, f testenv.Fixture) string {
	f.Kind = testenv.Object
	return testenv.Build(t, f)
}

// withoutTitle drops the line of a dump that names its file.
func withoutTitle(dumped string) string {
	_, rest, _ := strings.Cut(dumped, "\n")
	return rest
}

func TestObjectReadsAsItsLibrary(t *testing.T) {
	for _, target := range testenv.ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			if target == testenv.LinuxARM64 || target == testenv.MacAMD64 {
				testenv.Slow(t)
			}
			fixture := declarationsFixture(target)
			want := text(t, declarations(t, testenv.Build(t, fixture), dump.Options{}))
			got := text(t, declarations(t, compiledObject(t, fixture), dump.Options{}))
			if diff := cmp.Diff(withoutTitle(want), withoutTitle(got)); diff != "" {
				t.Errorf("(-library +object):\n%s", diff)
			}
		})
	}
}

func TestObjectNamesWhatOtherFilesDefine(t *testing.T) {
	folder := t.TempDir()
	const source = "testdata/second_file.swift"
	object := filepath.Join(folder, "second.o")
	testenv.Output(t, "swiftc", "-frontend", "-c", "-module-name", "App", "-parse-as-library",
		"testdata/first_file.swift", "-primary-file", source, "-o", object)
	checkExpectedLines(t, text(t, declarations(t, object, dump.Options{})), source, "//=")
}
