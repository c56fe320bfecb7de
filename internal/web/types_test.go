package web_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
)

func TestTypes(t *testing.T) {
	tab := browser.Open(t, serveFile(t, "../../examples/shop").URL()+"#/types")
	tab.Click("[aria-label='ranked types'] a", "Reordering saves 7 bytes")
	tab.Wait(".is-advice", "name, cents, isGift")
	tab.Wait(".bytemap .is-padding[title='padding: 7 bytes at 17']", "")
	typeInto(tab, ".type-layout tbody tr:nth-child(2)", "")
	tab.Wait(".bytemap .lit", "isGift")
	tab.Screenshot("types-struct")

	tab.Click(".type-source a", "Priced")
	tab.Wait("[aria-label=Conformers] a", "Shop.Item")
	tab.Back()
	tab.Wait("h1", "Shop.Item")

	typeInto(tab, ".types-side input", "CART")
	tab.Wait(".types-side [aria-setsize='1']", "Cart")
	tab.Press(kb.ArrowDown + kb.Enter)
	tab.Wait("[aria-label=Vtable] a[href^='#/code?address=0x']", "total()")
	tab.Wait(".type-source a[href^='#/code?address=0x']", "total")
	tab.Screenshot("types-class")

	typeInto(tab, ".type-instance input", "Cart<Item>"+kb.Enter)
	tab.Wait("h1", "Shop.Cart<Shop.Item>")
	tab.Wait(".types-side [aria-selected=true]", "Cart")

	tab.Click(".type-source a", "Discount")
	tab.Wait(".type-layout tr", "indirect both")
	tab.Screenshot("types-enum")

	tab.Do(chromedp.EmulateViewport(1440, 190))
	tab.Go("#/types?name=Shop.Priced")
	tab.Wait(".types-side .cursor[aria-selected=true]", "Priced")

	tab.Go("#/types?name=Swift.String")
	tab.Wait(".type-place", "another library")
	tab.Go("#/types?name=Shop.Itme")
	tab.Wait("[aria-label='Similar names'] a", "Shop.Item")
	tab.AllowRefusals()
	tab.Go("#/types?name=Cart<")
	tab.Wait(".caveats", "cannot read the type")
}

func TestTypeNamedAsMarkupIsText(t *testing.T) {
	const plain, markup = "ANameThatIsAsLongAsMarkup", "<img src=x onerror=top.a>"
	built := testenv.Build(t, testenv.Fixture{Text: map[string]string{
		"main.swift": "struct " + plain + " { var flag = true, count = 1 }\nstruct Holder { var held: " + plain + " }",
	}})
	data, err := os.ReadFile(built)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "patched")
	if err := os.WriteFile(path, bytes.ReplaceAll(data, []byte(plain), []byte(markup)), 0o600); err != nil {
		t.Fatal(err)
	}
	tab := browser.Open(t, serveFile(t, path).URL()+"#/types?name=Holder")
	tab.Wait(".types-side .list-row", markup)
	tab.Wait(".type-layout td a", markup)
	wantNoImage(t, tab)
	tab.Click(".type-source a", markup)
	tab.Wait("h1", markup)
	tab.Wait(".bytemap", "flag")
	wantNoImage(t, tab)
}

func TestTypesOfRealPrograms(t *testing.T) {
	testenv.Slow(t)
	type visit struct{ shot, address, selector, text string }
	for path, visits := range map[string][]visit{
		testenv.CorpusFile(t, "swiftlint"): {
			{"swiftlint", "", "[aria-label='ranked types'] a", "Reordering saves"},
			{"swiftlint-class", "?name=SwiftLintCore.SwiftLintFile", ".bytemap", "file"},
			{"swiftlint-struct", "?name=SwiftLintCore.Configuration", ".bytemap", "indentation"},
			{"swiftlint-generic", "?name=ArgumentParser.Option", ".is-unknown", "unknown"},
			{"swiftlint-enum", "?name=SwiftSyntax.TokenKind", ".type-layout tr", "identifier"},
			{"swiftlint-protocol", "?name=SwiftLintCore.Rule", "[aria-label=Conformers] a", "Rule"},
			{"swiftlint-vtable", "?name=SwiftSyntax.SyntaxAnyVisitor", "[aria-label=Vtable]", "more"},
		},
		testenv.CorpusFile(t, "Detox"): {
			{"objc", "?name=DTXTouchInfo", ".bytemap", "_points"},
			{"objc-root", "?name=NSObject", "[aria-label=Subclasses] a", "DTX"},
		},
		testenv.Tool(t, "pandoc"): {
			{"pandoc", "", "[aria-label='ranked types'] a", "Text.Pandoc"},
			{"pandoc-huge", "?name=Data.Digest.Pure.SHA.SHA512Sched", ".bytemap", "more bytes"},
			{"pandoc-constructor", "?name=Data.Map.Internal.Bin", ".bytemap", "pointer 3"},
			{"pandoc-type", "?name=Text.Pandoc.Definition.Block&module=Text.Pandoc.Definition", ".type-source a[title='Data.Text.Internal.Text']", "Text"},
		},
	} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			tab := browser.Open(t, serveFile(t, path).URL()+"#/types")
			for _, v := range visits {
				tab.Go("#/types" + v.address)
				tab.Wait(v.selector, v.text)
				tab.Wait(".types-side a.list-row", "")
				tab.Screenshot("types-" + v.shot)
			}
		})
	}
}
