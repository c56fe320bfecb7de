package records_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
	"github.com/bonnet/bonnet/memory"
	"github.com/bonnet/bonnet/names"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/size/internal/records"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

func build(t *testing.T, target testenv.Target, strip bool) string {
	f := testenv.Fixture{Sources: []string{"testdata/records.swift"}, Kind: testenv.Library, Target: target, Strip: strip}
	if target.MachO() {
		f.Sources = append(f.Sources, "testdata/records.m")
	}
	return testenv.Build(t, f)
}

// winners returns the first claim to each byte.
func winners(p *program.Program) map[memory.Address]*claim.Claim {
	claims, won := records.Claims(p), map[memory.Address]*claim.Claim{}
	for i, c := range claims {
		for addr := c.Address; addr < c.Address+memory.Address(c.Size); addr++ {
			if won[addr] == nil {
				won[addr] = &claims[i]
			}
		}
	}
	return won
}

// recordKinds are the symbols that must be claimed, with the kind of their bytes.
var recordKinds = map[demangle.Kind]claim.Kind{
	demangle.NominalTypeDescriptor:                 claim.Metadata,
	demangle.ProtocolDescriptor:                    claim.Metadata,
	demangle.ExtensionDescriptor:                   claim.Metadata,
	demangle.FullTypeMetadata:                      claim.Metadata,
	demangle.ValueWitnessTable:                     claim.Metadata,
	demangle.GenericTypeMetadataPattern:            claim.Metadata,
	demangle.TypeMetadataInstantiationCache:        claim.Metadata,
	demangle.ProtocolConformanceDescriptor:         claim.WitnessTable,
	demangle.ProtocolWitnessTable:                  claim.WitnessTable,
	demangle.ProtocolWitnessTablePattern:           claim.WitnessTable,
	demangle.ReflectionMetadataFieldDescriptor:     claim.Reflection,
	demangle.ReflectionMetadataAssocTypeDescriptor: claim.Reflection,
}

func TestExtentsAreThoseOfSymbols(t *testing.T) {
	won, seen := winners(opened.Program(t, build(t, testenv.LinuxAMD64, true))), map[demangle.Kind]bool{}
	listing := testenv.Output(t, "llvm-nm", "--print-size", "--defined-only", build(t, testenv.LinuxAMD64, false))
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line) // address, size, class and name
		tree, err := new(demangle.Demangler).Parse(fields[len(fields)-1])
		if err != nil {
			continue
		}
		kind, isRecord := recordKinds[tree.Child(0).Kind]
		if !isRecord {
			continue
		}
		seen[tree.Child(0).Kind] = true
		start, _ := strconv.ParseUint(fields[0], 16, 64)
		size, _ := strconv.ParseUint(fields[1], 16, 64)
		for addr := start; addr < start+size; addr++ {
			c := won[memory.Address(addr)]
			if c == nil || c.Kind != kind || uint64(c.Address) < start || uint64(c.Address)+c.Size > start+size {
				t.Errorf("byte %d of the %d at %#x, the %s, has the claim %+v", addr-start, size, start, tree, c)
				break
			}
		}
	}
	for kind := range recordKinds {
		if !seen[kind] {
			t.Errorf("the fixture has no %s", kind)
		}
	}
}

func TestOwnersAreThoseOfSymbols(t *testing.T) {
	for name, path := range map[string]string{
		"ELF": build(t, testenv.LinuxAMD64, false), "Mach-O": build(t, testenv.MacARM64, false),
		"many modules": testenv.CorpusFile(t, "swiftlint"),
	} {
		t.Run(name, func(t *testing.T) {
			p := opened.Program(t, path)
			starts := map[memory.Address]*claim.Owner{}
			for _, c := range records.Claims(p) {
				if starts[c.Address] == nil {
					starts[c.Address] = c.Owner
				}
			}
			symbols, _ := p.Image.Symbols()
			checked := 0
			for _, s := range symbols {
				got := starts[s.Address]
				if got == nil || !demangle.IsMangled(s.Name) {
					continue
				}
				tree, err := new(demangle.Demangler).Parse(s.Name)
				if err != nil {
					continue
				}
				checked++
				want := names.OwnerOf(tree)
				// A descriptor does not spell the constraints of the extension around it.
				sameType := want.Type == nil || got.Type == metadata.Unbound(want.Type).String() ||
					strings.Contains(want.Type.String(), " where ")
				if got.Module != want.Module || !sameType {
					t.Errorf("the %s is given to %+v", tree, *got)
				}
				if tree.Child(0).Kind == demangle.ProtocolConformanceDescriptor {
					if protocol := tree.Child(0).Child(0).Child(1).String(); got.Protocol != protocol {
						t.Errorf("the %s is given to the protocol %q", tree, got.Protocol)
					}
				}
			}
			if checked < 50 {
				t.Errorf("only %d symbols are claimed", checked)
			}
		})
	}
}

func TestObjectiveCRecordsAreClaimed(t *testing.T) {
	won := winners(opened.Program(t, build(t, testenv.MacARM64, true)))
	symbols, _ := opened.Image(t, build(t, testenv.MacARM64, false)).Symbols()
	addresses := map[string]memory.Address{}
	for _, s := range symbols {
		addresses[s.Name] = s.Address
	}
	bell := claim.Owner{Type: "Bell"}
	for symbol, want := range map[string]struct {
		owner claim.Owner
		size  uint64 // from objc-runtime-new.h
	}{
		"OBJC_CLASS_$_Bell":                 {bell, 40},
		"OBJC_METACLASS_$_Bell":             {bell, 40},
		"_OBJC_CLASS_RO_$_Bell":             {bell, 72},
		"_OBJC_$_INSTANCE_VARIABLES_Bell":   {bell, 8 + 32},
		"_OBJC_$_PROP_LIST_Bell":            {bell, 8 + 16},
		"_OBJC_PROTOCOL_$_Ringing":          {claim.Owner{Type: "Ringing"}, 96},
		"_OBJC_$_CATEGORY_NSObject_$_Chime": {claim.Owner{Type: "NSObject"}, 64},
		"_DATA__TtC3App6Canvas":             {claim.Owner{Module: "App", Type: "App.Canvas"}, 72},
	} {
		if c := won[addresses[symbol]]; c == nil || *c.Owner != want.owner || c.Address != addresses[symbol] || c.Size != want.size {
			t.Errorf("%s at %s has the claim %+v, want %+v", symbol, addresses[symbol], c, want)
		}
	}
}

func claimDamaged(t *testing.T, data []byte) {
	img, err := image.Parse("damaged", data, image.Options{})
	if err != nil {
		return
	}
	for _, c := range records.Claims(program.New(img)) {
		if c.Owner == nil || c.Size == 0 || c.Address+memory.Address(c.Size) < c.Address {
			t.Errorf("an unsound claim: %+v", c)
		}
	}
}

// TestDamagedRecords overwrites words of data with huge counts, and with offsets
// short enough to make cycles.
func TestDamagedRecords(t *testing.T) {
	for _, target := range []testenv.Target{testenv.LinuxAMD64, testenv.MacARM64} {
		img := opened.Image(t, build(t, target, true))
		var sections []*image.Section
		for _, s := range img.Sections {
			if s.Loaded && !s.Code && s.FileSize >= 4 {
				sections = append(sections, s)
			}
		}
		random := rand.New(rand.NewPCG(1, uint64(target)))
		for range 300 {
			data := bytes.Clone(img.Data)
			for range 1 + random.IntN(40) {
				s := sections[random.IntN(len(sections))]
				word := data[s.Offset+random.Uint64N(s.FileSize/4)*4:]
				copy(word, []byte{0xff - byte(random.IntN(64)), 0xff, 0xff, 0xff}[:1+random.IntN(4)])
			}
			claimDamaged(t, data)
		}
	}
}

func FuzzClaims(f *testing.F) {
	data, err := os.ReadFile("../../../examples/shop-stripped")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(claimDamaged)
}
