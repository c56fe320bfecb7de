package diff

import "testing"

func TestPrintedDeclaration(t *testing.T) {
	const hash = "_5D41402ABC4B2A76B9719D911017C592"
	for printed, want := range map[string]string{
		"App.(f in " + hash + ")(App.(Key in " + hash + ")) -> ()":                       "App.f(App.Key) -> ()",
		"App.Box.(in " + hash + ").init() -> App.Box":                                    "App.Box.init() -> App.Box",
		"App.(unknown context at $55d0c0de).Node":                                        "App.Node",
		"closure #2 (Swift.Int) -> () in closure #1 () -> () in App.f() -> ()":           "App.f() -> ()",
		"generic specialization <(a: Swift.Int) -> ()> of App.f<A>(of: A) -> ()":         "App.f<A>(of: A) -> ()",
		"(2) suspend resume partial function for App.f() async -> ()":                    "App.f() async -> ()",
		"partial apply forwarder for closure #1 () -> () in App.f() -> ()":               "App.f() -> ()",
		`merged App.f() -> () with unmangled suffix ".1"`:                                "App.f() -> ()",
		"(extension in App):Swift.Int.f(in _: Swift.Int) -> ()":                          "(extension in App):Swift.Int.f(in _: Swift.Int) -> ()",
		"protocol witness for App.P.f() -> () in conformance App.S : App.P in App":       "protocol witness for App.P.f() -> () in conformance App.S : App.P in App",
		"function signature specialization <Arg[0] = Dead> of App.(g in " + hash + ")()": "App.g()",
	} {
		if got := printedDeclaration(printed); got != want {
			t.Errorf("%s\n gives %s\n  want %s", printed, got, want)
		}
	}
}

func TestRenaming(t *testing.T) {
	for name, want := range map[string]string{
		"old.f(old: old.T, bold.T, Kit.old.T)": "new.f(old: new.T, bold.T, Kit.old.T)",
		"(extension in old):Swift.Int.old":     "(extension in new):Swift.Int.old",
		"old.S : Swift.Error in old":           "new.S : Swift.Error in new",
		"old":                                  "old",
	} {
		if got := (renaming{"old", "new"}).apply(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestTallyHasRoomForEveryKind(t *testing.T) {
	if len(costKinds()) > kindRoom {
		t.Errorf("%d kinds of cost, and room for %d", len(costKinds()), kindRoom)
	}
}
