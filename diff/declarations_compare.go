package diff

import "fmt"

// compareDeclarations reports a type that came or went once, without its members.
func compareDeclarations(older, newer *declarations) (changes []Change) {
	report := func(d *declaration, kind, text string) {
		change := Change{Aspect: Declaration, Kind: kind, Subject: d.subject, Text: text}
		if d.isType {
			change.weight += 2
		}
		if kind != "added" {
			change.weight++
		}
		changes = append(changes, change)
	}
	byName := matcher[declaration]{
		key:     func(d *declaration) string { return d.noun + " " + d.subject },
		content: func(d *declaration) string { return d.detail },
	}
	byName.match(older.list, newer.list, func(was, is *declaration) {
		switch {
		case is == nil:
			if older.aloneHas(was, newer) {
				report(was, "removed", was.noun+" removed")
			}
		case was == nil:
			if newer.aloneHas(is, older) {
				report(is, "added", is.noun+" added")
			}
		case was.detail == is.detail || was.detail == "" || is.detail == "":
		case newer.wouldShow(was) && older.wouldShow(is):
			report(is, "changed", fmt.Sprintf("%s changed from `%s` to `%s`", is.noun, was.detail, is.detail))
		case newer.wouldShow(was): // The other may be an overload that was there all along.
			report(was, "removed", was.noun+" removed")
		case older.wouldShow(is):
			report(is, "added", is.noun+" added")
		}
	})
	return changes
}

// aloneHas reports whether d, which has no partner in other, is news by itself.
func (ds *declarations) aloneHas(d *declaration, other *declarations) bool {
	return other.wouldShow(d) && (!ds.types[d.owner] || other.types[d.owner])
}
