package testenv

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestCorpusIsIntact(t *testing.T) {
	for _, entry := range Corpus(t) {
		if err := verify(entry.Path, entry.SHA256); err != nil {
			t.Errorf("%v: remove %s to download it again", err, filepath.Dir(entry.PackageDir))
		}
	}
}

func tarball(t *testing.T, name string, contents []byte) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(contents))}))
	_, err := archive.Write(contents)
	must(t, err)
	must(t, archive.Close())
	must(t, compressed.Close())
	return out.Bytes()
}

func TestInstall(t *testing.T) {
	sum := func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
	program := []byte("program")
	good := tarball(t, "package/inner.tar.gz", tarball(t, "App.app/App", program))
	escaping := tarball(t, "../outside", program)

	for _, test := range []struct {
		name                   string
		tarball                []byte
		tarballSum, programSum string
		want                   string
	}{
		{"nested archive", good, sum(good), sum(program), "<nil>"},
		{"other tarball", good, sum(nil), sum(program), "p.tgz has SHA-256"},
		{"other program", good, sum(good), sum(nil), "App has SHA-256"},
		{"member outside the folder", escaping, sum(escaping), sum(program), "escapes"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "p.tgz")
			must(t, os.WriteFile(path, test.tarball, 0o644))
			p := corpusPackage{SHA256: test.tarballSum, Files: []CorpusEntry{
				{Member: "package/inner.tar.gz!App.app/App", SHA256: test.programSum},
			}}
			expect(t, fmt.Sprint(p.install(path, dir)), test.want)
		})
	}
}
