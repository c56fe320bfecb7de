package dump_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/internal/render"
	"github.com/bonnet/bonnet/internal/testenv"
	"github.com/bonnet/bonnet/internal/testenv/opened"
)

// linksOf returns an excerpt's lines, with each link in place of its span's text.
func linksOf(index *dump.Index, name string) (lines []string) {
	for _, line := range render.Spell(index.Excerpt(name), render.DumpOptions{}).Lines {
		var text strings.Builder
		for _, span := range line.Spans {
			if span.Link != "" {
				span.Text = "«" + span.Link + "»"
			}
			text.WriteString(span.Text)
		}
		lines = append(lines, strings.TrimSpace(text.String()))
	}
	return lines
}

func TestExcerptLinksTypesAndNothingElse(t *testing.T) {
	path := testenv.Build(t, testenv.Fixture{Module: "App", Text: map[string]string{"main.swift": `
struct String {}
struct Outer<T> { struct Inner {} }
enum Uses {
    case Outer(Outer: Outer<(String) -> Int>.Inner)
    case both([Int: String], Swift.String)
    struct Inner {}
    struct Holder<T> { var held: T; var hidden: A; struct Deeper { var again: T } }
    struct Later { var real: A }
    func pick<T>(_: T, _: A) {}
    func plain(_: A) {}
}
struct A {}`}})
	index, err := dump.NewIndex(opened.Program(t, path))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"enum «App.Uses» {",
		"case Outer(Outer: «App.Outer»<(«App.String») -> Int>.«App.Outer.Inner»)",
		"case both([Int: «App.String»], Swift.String)",
		"struct «App.Uses.Inner» {}",
		"struct «App.Uses.Holder»<A> {", "var held: A", "var again: A",
		"var hidden: App.«App.A»", "func pick<A>(_: A, _: App.«App.A»)",
		"var real: «App.A»", "func plain(_: «App.A»)",
	}
	got := linksOf(index, "App.Uses")
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("no line %q in:\n%s", line, strings.Join(got, "\n"))
		}
	}
}

// Links are found in the text. A field's type is spelled from its tree, so it is an oracle.
func TestEveryFieldLinksToItsType(t *testing.T) {
	testenv.Slow(t)
	p := opened.Program(t, testenv.CorpusFile(t, "swiftlint"))
	index, err := dump.NewIndex(p)
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, entry := range index.List(nil, "").Entries {
		lines := linksOf(index, entry.Name)
		for _, d := range index.Excerpt(entry.Name).Swift {
			for _, f := range d.Fields {
				if f.Type == nil || f.Source == "" {
					continue
				}
				name := strings.TrimPrefix(f.Name, "$__lazy_storage_$_")
				if target := index.Excerpt(strings.TrimSuffix(*f.Type, "?")).Entry; target != nil {
					checked++
					links := func(l string) bool { return strings.Contains(l, name) && strings.Contains(l, "«"+target.Name+"»") }
					if !slices.ContainsFunc(lines, links) {
						t.Errorf("%s: %q has no link to %s", entry.Name, f.Source, target.Name)
					}
				}
			}
		}
	}
	if t.Logf("%d fields", checked); checked < 1000 {
		t.Error("too few fields were checked")
	}
}

func FuzzSpansAddUpToTheLine(f *testing.F) {
	index, err := dump.NewIndex(opened.Program(f, "../examples/shop"))
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{"func < (_: Cart<Item>.`a b`) /* why", "- (id)a:(int)b;", "  | C:Eq' Int# -- tag 0", "`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, language := range []dump.Language{dump.Swift, dump.ObjectiveC, dump.Haskell} {
			e := index.Excerpt("")
			e.AddLine(line, dump.Place{Language: language, Module: "Shop"})
			var joined strings.Builder
			for _, span := range e.Lines[0].Spans {
				joined.WriteString(span.Text)
			}
			if joined.String() != line {
				t.Errorf("as %s, %q became %q", language, line, joined.String())
			}
		}
	})
}
