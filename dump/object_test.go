package dump_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/testenv"
)

func TestObjectReadsAsItsLibrary(t *testing.T) {
	for _, target := range testenv.ThinTargets() {
		t.Run(target.String(), func(t *testing.T) {
			if target == testenv.LinuxARM64 || target == testenv.MacAMD64 {
				testenv.Slow(t)
			}
			fixture := declarationsFixture(target)
			want := text(t, declarations(t, testenv.Build(t, fixture), dump.Options{}))
			fixture.Kind = testenv.Object
			got := text(t, declarations(t, testenv.Build(t, fixture), dump.Options{}))
			if diff := cmp.Diff(want, got); diff != "" {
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
