package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/browser"
	"github.com/bonnet/bonnet/internal/web"
	"github.com/bonnet/bonnet/swift/compiler"
)

const (
	assemblyCursor = ".code-assembly [aria-selected=true]"
	sourceCursor   = ".code-source [aria-selected=true]"
	rankedRow      = ".code-ranking a.list-row"
)

func TestCode(t *testing.T) {
	tab := browser.Open(t, serveFile(t, testenv.Build(t, testenv.Fixture{
		Sources: []string{"../../asm/testdata/literals.swift"}, Kind: testenv.Library, Optimize: true, Debug: true,
	})).URL()+"#/code")
	tab.Click(".code-kinds button", "alloc")
	tab.Wait(".code-detail", "An allocation calls malloc")
	tab.Click(rankedRow, "make()")
	tab.Wait(sourceCursor, "func make")
	tab.Wait(".code-source .badge", "alloc")
	tab.Wait(".code-source .code-row:not(.tinted)", "func ")
	tab.Wait(rankedRow+"[aria-selected=true]", "make()")

	tab.Press("n")
	tab.Wait(assemblyCursor, "allocates App.Node")
	if target := browser.Eval[string](tab, "document.querySelector(%q).hash", assemblyCursor+" .code-type"); target != "#/types?name=App.Node" {
		t.Errorf("the allocation leads to %s", target)
	}
	tab.Screenshot("code-function")

	tab.Go("#/code?regex=boxed")
	tab.Click(rankedRow, "boxed(")
	tab.Click(".code-target", "instantiateConcreteType")
	tab.Wait("h1", "instantiateConcreteType")
	tab.Back()
	tab.Wait(assemblyCursor, "instantiateConcreteType")
	tab.Wait("h1", "boxed(")

	tab.Go("#/code?regex=sum")
	tab.Click(rankedRow, "sum(")
	tab.Wait(".code-comment i", "triple")
	tab.Click(".code-target", "L1")
	const label = ".code-row:has(+ [aria-selected=true]) .code-label"
	tab.Wait(label, "L1")
	tab.Screenshot("code-loop")
	browser.Eval[bool](tab, "[...document.querySelectorAll('.code-source .tinted')].at(-1).dispatchEvent(new PointerEvent('pointermove'))")
	tab.Wait(".code-source .lit", "return total")
	tab.Wait(".code-assembly .lit", "ret")
	tab.Do(chromedp.EmulateViewport(900, 700), chromedp.Reload())
	tab.Wait(label, "L1")
	tab.Screenshot("code-narrow")

	tab.Go("#/code?address=0x1")
	tab.Wait(".code-listing .empty", "0x1 is outside")
	tab.AllowRefusals()
	tab.Go("#/code?regex=(")
	tab.Wait(".code-ranking .error", "missing closing )")
}

func TestCodeFollowsSourceFile(t *testing.T) {
	testenv.Tool(t, "swiftc")
	path := filepath.Join(t.TempDir(), "shapes.swift")
	save := func(text string) {
		t.Helper()
		if err := os.WriteFile(path, []byte(text+strings.Repeat("// More than a screenful.\n", 100)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	original, err := os.ReadFile("../../examples/dispatch.swift")
	if err != nil {
		t.Fatal(err)
	}
	save(string(original))
	tab := browser.Open(t, serve(t, web.Subject{Name: "shapes.swift", Source: &compiler.Source{Path: path}}).URL())
	tab.AllowRefusals()
	tab.Click(".code-source .code-row", "func measureShape")
	tab.Press(kb.ArrowDown)
	tab.Wait(sourceCursor, "func measureSquare")
	tab.Wait(".code-heading:has(+ [aria-selected=true])", "measureSquare")
	tab.Screenshot("code-source")
	optimised := tab.Wait(".code-detail p", "Line 9 made")
	tab.Click(".choices a", "-Onone")
	tab.Wait(".code-source .code-row:has(.badge)", "func drawSome")
	tab.Wait(".code-listing:not([aria-busy]) "+sourceCursor, "func measureSquare")
	if tab.Wait(".code-detail p", "Line 9 made") == optimised {
		t.Errorf("with and without -O: %s", optimised)
	}
	tab.Screenshot("code-source-onone")

	const scrolled = "document.querySelector('.code-source').scrollTop"
	browser.Eval[int](tab, scrolled+" = 200")
	save(string(original) + "let broken: Int = nowhere\n")
	tab.Wait(".code-listing .error", "cannot find 'nowhere' in scope")
	tab.Screenshot("code-error")
	save(string(original) + "func added() -> Shape { Square() }\n")
	tab.Wait(".code-source .code-row:has(.badge)", "func added")
	if top := browser.Eval[int](tab, scrolled); top != 200 {
		t.Errorf("saving scrolled the source to %d", top)
	}
	tab.Click(".choices a", "Costs")
	tab.Click(rankedRow, "added()")
	tab.Wait(assemblyCursor, "added()")
}

func TestCodeOfRealPrograms(t *testing.T) {
	testenv.Slow(t)
	for name, path := range map[string]string{"swiftlint": testenv.CorpusFile(t, "swiftlint"), "pandoc": testenv.Tool(t, "pandoc")} {
		t.Run(name, func(t *testing.T) {
			tab := browser.Open(t, serveFile(t, path).URL()+"#/code")
			tab.Wait(rankedRow, "")
			tab.Screenshot("code-ranking-" + name)
			tab.Click(rankedRow, "")
			tab.Wait(".code-title", "No source: the program has no DWARF")
			tab.Press("nnnn")
			tab.Wait(assemblyCursor+" .badge", "")
			tab.Screenshot("code-" + name)
			tab.Press(kb.End)
			tab.Wait(assemblyCursor+":last-child", "")
		})
	}
}

func TestCodeOfHugeFunction(t *testing.T) {
	testenv.Slow(t)
	const instructions = 50_000
	folder := t.TempDir()
	source, library := filepath.Join(folder, "huge.s"), filepath.Join(folder, "huge.so")
	text := ".globl huge\n.type huge, %function\nhuge:\n" + strings.Repeat("incq %rax\n", instructions) + "ret\n.size huge, .-huge\n"
	if err := os.WriteFile(source, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Output(t, "gcc", "-g", "-shared", "-nostdlib", "-o", library, source)
	tab := browser.Open(t, serveFile(t, library).URL()+"#/code")
	tab.Click(rankedRow, "huge")
	tab.Click(".code-assembly .code-row", "inc")
	tab.Press(kb.End)
	tab.Wait(assemblyCursor, "ret")
	tab.Wait(sourceCursor, fmt.Sprint(instructions+4, "ret"))
	if drawn := browser.Eval[int](tab, "document.querySelectorAll('.code-row').length"); drawn > 200 {
		t.Errorf("%d rows are drawn", drawn)
	}
}
