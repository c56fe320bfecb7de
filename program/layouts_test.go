package program_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/layout"
	"github.com/bonnet/bonnet/swift/metadata"
)

// layoutsIn returns the layout of each type that is not generic, and for a class
// that of an instance.
func layoutsIn(t *testing.T, path, arch string) map[*metadata.Context]*layout.Layout {
	t.Helper()
	p, err := program.Open(path, image.Options{Arch: arch})
	if err != nil {
		t.Fatal(err)
	}
	e := p.Layouts(program.Search{})
	t.Cleanup(func() { _, _ = e.Close(), p.Close() })
	layouts := map[*metadata.Context]*layout.Layout{}
	for _, c := range p.Swift().Types {
		switch {
		case len(c.Params) > 0:
		case c.Kind == metadata.KindClass && c.Module() != metadata.ForeignModule:
			layouts[c] = e.Instance(c.Tree)
		default:
			layouts[c] = e.Of(c.Tree)
		}
	}
	return layouts
}

// coverage counts types: all, those with a full layout, and those of them that
// the rules laid out and the compiler's figures confirm.
type coverage struct{ types, full, confirmed int }

func checkLayouts(t *testing.T, path, arch string) (n coverage) {
	t.Helper()
	for c, l := range layoutsIn(t, path, arch) {
		if n.types++; l.Disagrees {
			t.Errorf("%s: %s", c, l.Partial)
		}
		if !l.IsKnown() || l.Partial != "" {
			continue
		}
		if n.full++; l.Stored == nil || c.Module() == metadata.ForeignModule {
			continue
		}
		n.confirmed++
		// The engine takes a greater alignment on trust, as metadata omits @_alignment.
		if l.Kind == layout.Struct && l.Alignment != naturalAlignment(l) && !strings.HasPrefix(c.Name, "SIMD") {
			t.Errorf("%s: its fields give it an alignment of %d, not %d", c, naturalAlignment(l), l.Alignment)
		}
	}
	t.Logf("%s %s: %+v", filepath.Base(path), arch, n)
	return n
}

func naturalAlignment(l *layout.Layout) uint64 {
	alignment := uint64(1)
	for _, f := range l.Fields {
		alignment = max(alignment, f.Layout.Alignment)
	}
	return alignment
}

func (n coverage) require(t *testing.T, fullPercent, confirmedPercent int) {
	t.Helper()
	if n.types == 0 || 100*n.full < fullPercent*n.types || 100*n.confirmed < confirmedPercent*n.types {
		t.Errorf("%+v, want %d%% full and %d%% confirmed", n, fullPercent, confirmedPercent)
	}
}

func TestLayoutsAgreeWithTheToolchain(t *testing.T) {
	checkLayouts(t, testenv.ToolchainFile(t, "sourcekit-lsp"), "").require(t, 99, 97)
	var total coverage
	for _, path := range testenv.ToolchainLibraries(t) {
		n := checkLayouts(t, path, "")
		total = coverage{total.types + n.types, total.full + n.full, total.confirmed + n.confirmed}
	}
	total.require(t, 95, 85)
}

func TestLayoutsAgreeWithTheCorpus(t *testing.T) {
	for _, entry := range testenv.Corpus(t) {
		for _, arch := range entry.Archs {
			if entry.StableABI() {
				t.Run(entry.Name+"/"+arch, func(t *testing.T) { checkLayouts(t, entry.Path, arch).require(t, 85, 60) })
			}
		}
	}
}

const objcHeader = `
#import <objc/NSObject.h>
@interface Base : NSObject { long a, b; } @end
@interface Middle : Base { long c; } @end
@interface Ragged : NSObject { char c; } @end
@interface Absent : NSObject @end
typedef enum __attribute__((enum_extensibility(open))) Mode : short { ModeOn } Mode;
typedef Base *Name __attribute__((swift_wrapper(struct)));
typedef struct __attribute__((objc_bridge(id))) Thing *ThingRef;
`

const objcSource = `
#import "Bridging.h"
@implementation Base @end
@implementation Middle @end
@implementation Ragged @end
`

const objcUsers = `
@objc public protocol Delegate {}
@objc(Renamed) public protocol Observer {}
@objc public enum Level: Int32 { case low, high = 7 }
public struct Protocols { var a: any Delegate; weak var b: (any Observer)?; var c: any Delegate & Hashable }
public struct Imported { var mode: Mode; var name: Name?; var thing: Thing? }
public struct Raw { var level: Level; var flag: Bool }
public struct Resilient { var a: Int; var b: TaskPriority; var c: Int }
public class OnMiddle: Middle { var x = false; var y = 0 }
public class OnRagged: Ragged { var x = false }
public class OnAbsent: Absent { var x = false }
`

func TestLayoutsWithObjectiveC(t *testing.T) {
	path := testenv.Build(t, testenv.Fixture{
		Text:   map[string]string{"Bridging.h": objcHeader, "Classes.m": objcSource, "Users.swift": objcUsers},
		Target: testenv.MacARM64, Kind: testenv.Library, Strip: true,
	})
	byName := map[string]*layout.Layout{}
	for c, l := range layoutsIn(t, path, "") {
		byName[c.Name] = l
	}
	for _, name := range []string{"Protocols", "Imported", "Level", "Raw"} {
		if l := byName[name]; !l.IsKnown() || l.Stored == nil || l.Disagrees || l.Partial != "" && name != "Level" {
			t.Errorf("%s is not confirmed: %s%s", name, l.Unknown, l.Partial)
		}
	}
	// An isa and three longs come before its own fields.
	if l := byName["OnMiddle"]; !l.IsKnown() || l.Disagrees || l.Size != 48 || l.Fields[2].Offset != 32 {
		t.Errorf("OnMiddle is %+v, want 48 bytes with x at 32", l)
	}
	for name, reason := range map[string]string{
		"OnRagged": "settled at run time", "OnAbsent": "settled at run time", "Resilient": "TaskPriority is resilient",
	} {
		if l := byName[name]; !strings.Contains(l.Unknown, reason) || l.Fields[len(l.Fields)-1].HasOffset {
			t.Errorf("%s is unknown as %q, want %q and no offset for its last field", name, l.Unknown, reason)
		}
	}
}
