package dump_test

import (
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
)

func checkWhole(t *testing.T, r *dump.Report, types, protocols, conformances int) {
	t.Helper()
	if len(r.Types) != types || len(r.Protocols) != protocols || len(r.Conformances) != conformances {
		t.Errorf("%d types, %d protocols and %d conformances; want %d, %d and %d",
			len(r.Types), len(r.Protocols), len(r.Conformances), types, protocols, conformances)
	}
	fields, unknown := 0, 0
	for _, d := range r.Types {
		for _, f := range d.Fields {
			fields++
			switch {
			case f.Type != nil && (strings.Contains(*f.Type, "$s") || strings.Contains(*f.Type, "symbolic")):
				t.Errorf("%s.%s is still mangled: %s", d.Name, f.Name, *f.Type)
			case f.Unknown != "" && !strings.Contains(f.Unknown, "only a function"):
				t.Errorf("%s.%s is unknown: %s", d.Name, f.Name, f.Unknown)
			case f.Unknown != "":
				unknown++
			}
		}
	}
	t.Logf("%d fields, of which %d are reached only through a function", fields, unknown)
	checkParses(t, text(t, r))
}

func TestCorpusIsWhole(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		if !entry.StableABI() {
			continue
		}
		t.Run(entry.Name, func(t *testing.T) {
			p := opened.Program(t, entry.Path)
			r := declarationsOf(t, p, dump.Options{Language: dump.Swift})
			checkWhole(t, r, entry.Types-len(p.Swift().OpaqueTypes), entry.Protocols, entry.Conformances)
		})
	}
}

func TestToolchainIsWhole(t *testing.T) {
	for _, name := range []string{"sourcekit-lsp", "libswiftCore.so", "libFoundation.so"} {
		t.Run(name, func(t *testing.T) {
			p := opened.Program(t, testenv.ToolchainFile(t, name))
			entries := func(names ...string) (n int) {
				for _, name := range names {
					if section := p.Image.Section(name); section != nil {
						n += int(section.Size / 4)
					}
				}
				return n
			}
			r := declarationsOf(t, p, dump.Options{})
			checkWhole(t, r, entries("swift5_type_metadata", "swift5_type_metadata_2")-len(p.Swift().OpaqueTypes),
				entries("swift5_protocols"), entries("swift5_protocol_conformances"))
		})
	}
}
