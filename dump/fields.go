package dump

import (
	"fmt"
	"strings"

	"github.com/bonnet/bonnet/internal/optional"
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
	"github.com/bonnet/bonnet/swift/source"
)

// lazyStorage starts the name of the optional that backs a lazy property.
const lazyStorage = "$__lazy_storage_$_"

// finishFields spells a type's stored properties or cases. The members that
// the symbols gave for the same properties are folded into them.
func (b *builder) finishFields(d *declaration) {
	d.Fields = []*Field{}
	if c := d.context; c != nil && c.Nominal != nil && len(d.stored) < c.Nominal.NumFields {
		what := "stored properties"
		if d.Kind == Enum {
			what = "cases"
		}
		d.addNote(fmt.Sprintf("the file does not describe its %s (%d)", what, c.Nominal.NumFields))
	}
	if len(d.stored) == 0 {
		return
	}
	properties := map[string]*member{}
	for _, m := range d.members {
		if m.kind == Property && !m.static {
			properties[m.name] = m
		}
	}
	for i, f := range d.stored {
		if b.exhausted() {
			return
		}
		if f.Name == "" {
			f.Name = fmt.Sprintf("_%d", i)
			d.addNote("the file does not name its fields")
		}
		if d.Kind == Enum {
			d.Fields = append(d.Fields, b.enumCase(d, f))
		} else {
			d.Fields = append(d.Fields, b.storedProperty(d, f, properties))
		}
	}
}

func (d *declaration) addNote(note string) {
	switch {
	case d.Note == "":
		d.Note = note
	case !strings.HasSuffix(d.Note, note):
		d.Note += "; " + note
	}
}

// field reports f, whose type without its ownership is typ.
func (b *builder) field(f metadata.Field, typ *demangle.Node) *Field {
	out := &Field{Name: f.Name, Mutable: f.IsVar, Indirect: f.IsIndirect}
	if typ != nil {
		if out.Unknown = source.Unknown(typ); out.Unknown == "" {
			out.Type = optional.Of(b.name(typ))
		}
	}
	return out
}

func (b *builder) enumCase(d *declaration, f metadata.Field) *Field {
	out := b.field(f, f.Type)
	text := "case " + source.Identifier(f.Name)
	if f.Type != nil {
		text += d.scope.Payload(f.Type)
	}
	if f.IsIndirect {
		text = "indirect " + text
	}
	out.Source = b.spend(text)
	return out
}

func (b *builder) storedProperty(d *declaration, f metadata.Field, properties map[string]*member) *Field {
	name, isLazy := strings.CutPrefix(f.Name, lazyStorage)
	m := properties[name]
	if storage := properties[f.Name]; storage != nil && isLazy {
		storage.isField = true // the lazy property stands for it
	}
	if m != nil && !isLazy && source.Unknown(f.Type) != "" {
		f.Type = m.declaredType()
	}
	ownership, typ := source.Ownership(f.Type)
	out := b.field(f, typ)
	out.Ownership = ownership
	if f.IsArtificial || f.Name == "$defaultActor" {
		return out
	}

	text := "let "
	switch {
	case isLazy && source.StdlibName(typ) == "Optional":
		text, typ = "lazy var ", metadata.Unwrap(typ).Child(1).Child(0)
	case f.IsVar:
		text = "var "
	}
	if ownership != "" {
		text = ownership + " " + text
	}
	if m != nil {
		m.isField = true
		text = m.attributes() + text
	}
	out.Source = b.spend(reserved(name, text+source.Identifier(name)+": "+d.scope.Type(typ)))
	return out
}

// reserved turns the declaration of a name that only the compiler may declare,
// such as a property wrapper's "$value", into a comment.
func reserved(name, declaration string) string {
	if strings.HasPrefix(name, "$") {
		return "// " + declaration
	}
	return declaration
}
