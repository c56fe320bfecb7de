package demangle_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/swift/demangle"
)

// oldSamples have swift-demangle's text, which TestOldNamesAgainstOracle confirms.
var oldSamples = []struct{ name, want string }{
	{"_TtCC3App5Outer5Inner", "App.Outer.Inner"},
	{"_TtP3App8Drawable_", "App.Drawable"},
	{"_TtC3AppP33_0123456789ABCDEF0123456789ABCDEF5Cache", "App.(Cache in _0123456789ABCDEF0123456789ABCDEF)"},
	{"_TtGC3App3BoxGSaSS__", "App.Box<[Swift.String]>"},
	{"_TtGVV3App1A1BSi_SS_", "App.A<Swift.Int>.B<Swift.String>"},
	{"_TF3App3addFTSi2toSi_Si", "App.add(Swift.Int, to: Swift.Int) -> Swift.Int"},
	{"_TF3App3logFtGSaP___T_", "App.log([Any]...) -> ()"},
	{"_TF3Appoi2eeFTVS_1PS0__Sb", "App.== infix(App.P, App.P) -> Swift.Bool"},
	{"_TF3AppX4ypIhFzT_T_", "App.👍() throws -> ()"},
	{"_TZFV3App1Pg4zeroS0_", "static App.P.zero.getter : App.P"},
	{"_TFV3App1Ps9subscriptFSiSd", "App.P.subscript.setter : (Swift.Int) -> Swift.Double"},
	{"_TToFC3App1CD", "@objc App.C.__deallocating_deinit"},
	{"_TFF3App1fFT_T_U0_FT_Sb", "closure #2 () -> Swift.Bool in App.f() -> ()"},
	{"_TIF3App1fFT1nSi_T_A_", "default argument 0 of App.f(n: Swift.Int) -> ()"},
	{"_TFe3AppRxs8Hashablewx7ElementzSirSa3sumfT_Si", "(extension in App):Swift.Array<A where A: Swift.Hashable, A.Element == Swift.Int>.sum() -> Swift.Int"},
	{"_TF3App1fu0_RxCS_1C_le32rFTxq__WxPs8Sequence8Iterator7Element_", "App.f<A, B where A: App.C, B: _Trivial(32)>(A, B) -> A.Swift.Sequence.Iterator.Element"},
	{"_TWvdvC3App1C4nameXwGSqS0__", "direct field offset for App.C.name : weak App.C?"},
	{"_TwxxV3App1P", "destroy value witness for App.P"},
	{"_TTWV3App1Ps9EquatableS_ZFS1_oi2eefTxx_Sb", "protocol witness for static Swift.Equatable.== infix(A, A) -> Swift.Bool in conformance App.P : Swift.Equatable in App"},
	{"_TPA__TTRXFo_oSS_dBi1_zoPs5Error__XFdCb_dSS_aSS_", "partial apply forwarder for reabstraction thunk helper from @callee_unowned @convention(block) (@unowned Swift.String) -> (@autoreleased Swift.String) to @callee_owned (@owned Swift.String) -> (@unowned Builtin.Int1, @error @owned Swift.Error)"},
	{"_TTSf4gs_cpi42_n_d___TTSg5SiSis8Hashables___TF3App1furFxx", "function signature specialization <Arg[0] = Owned To Guaranteed and Exploded, Arg[1] = [Constant Propagated Integer : 42], Arg[3] = Dead> of generic specialization <Swift.Int with Swift.Int : Swift.Hashable in Swift> of App.f<A>(A) -> A"},
	{"_TtXBGrmx_Si_", "<A> { var A } <Swift.Int>"},
	{"_TtXPMTP_", "@thick Any.Type"},
	{"_TtBv2Bf64_", "Builtin.Vec2xFPIEEE64"},
	{"_TtQQs1A1B", "Swift.A.B"},
	{"_TtC3App", "_TtC3App"},
	{"_TtS5_", "_TtS5_"},
	{"_TTSf4x___TtSi", "_TTSf4x___TtSi"},
}

func TestOldNames(t *testing.T) {
	for _, sample := range oldSamples {
		if got := textOrName(sample.name, demangle.Options{}); got != sample.want {
			t.Errorf("%s\n got %s\nwant %s", sample.name, got, sample.want)
		}
	}
}

func TestOldNamesAgainstOracle(t *testing.T) {
	names := mangledSymbols(t, nil, testenv.CorpusFile(t, "aperture-swift3"))
	for _, sample := range oldSamples {
		names = append(names, sample.name)
	}
	slices.Sort(names)
	answers := strings.Split(askOracle(t, names), "\n")
	for i, name := range names {
		if got := textOrName(name, demangle.Options{}); got != answers[i] {
			t.Errorf("%s\n got %s\nwant %s", name, got, answers[i])
		}
	}
	compareTreesWithOracle(t, names)
}

func TestOldNestingIsLimited(t *testing.T) {
	for _, nested := range []string{"M", "C", "T", "GSq", "CE1a", "CF", "Q", "uRxz", "XFo_o"} {
		name := "_Tt" + strings.Repeat(nested, 100_000)
		if _, err := demangle.Parse(name); !errors.Is(err, demangle.ErrTooDeep) {
			t.Errorf("%s repeated gave %v", nested, err)
		}
	}
	if _, err := demangle.Parse("_T" + strings.Repeat("PA__T", 100_000)); !errors.Is(err, demangle.ErrTooDeep) {
		t.Errorf("nested forwarders gave %v", err)
	}
}
