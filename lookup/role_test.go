package lookup

import (
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/swift/demangle"
)

func TestRoles(t *testing.T) {
	for name, want := range map[string]Role{
		"$s4main1fyyF":               Function,
		"$s4main1AV1fyyFZ":           Function,
		"$s4main1fyyxlFSi_Tg5":       Function,
		"$s4main1fyyFyycfU_":         Closure,
		"$s4main1fyyFyycfU_TA":       ForwardingThunk,
		"$s4main1AV1xSivgZ":          PropertyAccessor,
		"$s4main1AV1xSivpZ":          Variable,
		"$s4main1fyyYaFTQ0_":         Continuation,
		"$s4main1AC1fyyYaFTjTu":      FunctionPointer,
		"$s4main1AC1fyyFTj":          DispatchThunk,
		"$s4main1AC1fyyFTo":          ObjCThunk,
		"$s4main1AVAA1PA2aDP1fyyFTW": ProtocolWitness,
		"$s4main1AVwxx":              ValueWitness,
		"$s4main1AVN":                Metadata,
		"$s4main1AVWOh":              OutlinedHelper,
	} {
		tree, err := demangle.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := roleOfTree(tree, false); got != want {
			t.Errorf("%s is a %s, want %s", name, got, want)
		}
	}
}

func TestRoleFilter(t *testing.T) {
	for terms, want := range map[string][]Role{
		"metadata":                        {Metadata},
		"witness":                         {ProtocolWitness, ValueWitness},
		"Dispatch_Thunk,witness-table":    {DispatchThunk, WitnessTable},
		"witness,!value witness, closure": {Closure, ProtocolWitness},
	} {
		filter, err := ParseRoles(strings.Split(terms, ","))
		if err != nil {
			t.Fatal(err)
		}
		if got := slices.DeleteFunc(Roles(), func(r Role) bool { return !filter.allows(r) }); !slices.Equal(got, want) {
			t.Errorf("%s allows %q, want %q", terms, got, want)
		}
	}
}
