package diff

import (
	"slices"
	"strings"

	"github.com/bonnet/bonnet/dump"
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/program"
	"github.com/bonnet/bonnet/swift/metadata"
)

// A declaration is anything with a name of its own: a type, a member, a conformance.
type declaration struct {
	noun    string // What it is: "stored property". Part of its identity.
	subject string
	owner   string // The subject of the type that it is in, if any.
	detail  string // What else there is to compare, as its signature; "" if unknown.

	isType   bool
	evidence evidence
}

// An evidence is the part of a file that tells of a declaration.
type evidence uint8

const (
	fromRecord       evidence = iota // Which every build has.
	fromExport                       // Which only a stripped executable loses.
	fromSymbol                       // Which stripping removes.
	fromReflection                   // Which a compiler flag leaves out.
	fromRequirements                 // Which only a witness may name.
)

// A blindSpot is some evidence that a build lacks: of one type, or with no owner, of all.
type blindSpot struct {
	owner    string
	evidence evidence
}

// declarations are all that one build declares.
type declarations struct {
	list  []*declaration
	types map[string]bool
	blind map[blindSpot]bool

	recorded map[string]bool // Of an archive: the types and protocols that some object has the record of.
}

// wouldShow reports whether the build would tell of d if it had it.
func (ds *declarations) wouldShow(d *declaration) bool {
	return !ds.blind[blindSpot{evidence: d.evidence}] && !ds.blind[blindSpot{d.owner, d.evidence}]
}

func (ds *declarations) add(d declaration) {
	ds.list = append(ds.list, &d)
	if d.isType {
		ds.types[d.subject] = true
	}
}

// listDeclarations returns the union of what the programs declare, given the dump of each.
func listDeclarations(programs []*program.Program, dumps []*dump.Report) *declarations {
	stripped := isStripped(programs)
	ds := &declarations{types: map[string]bool{}, recorded: map[string]bool{}, blind: map[blindSpot]bool{
		{evidence: fromSymbol}: stripped,
		{evidence: fromExport}: stripped && programs[0].Image.Kind == image.Executable,
	}}
	if len(programs) == 1 {
		ds.addDump(dumps[0], programs[0].Swift())
		return ds
	}
	for _, report := range dumps {
		for _, d := range slices.Concat(report.Types, report.Protocols) {
			ds.recorded[stableName(d.Name)] = true
		}
	}
	// Each object that uses an Objective-C protocol, for one, has a copy of it.
	seen := map[declaration]bool{}
	for i, p := range programs {
		start := len(ds.list)
		ds.addDump(dumps[i], p.Swift())
		fresh := slices.DeleteFunc(ds.list[start:], func(d *declaration) bool { return seen[*d] })
		for _, d := range fresh {
			seen[*d] = true
		}
		ds.list = ds.list[:start+len(fresh)]
	}
	return ds
}

func (ds *declarations) addDump(report *dump.Report, catalog *metadata.Catalog) {
	for _, module := range report.Modules {
		for _, m := range module.Globals {
			ds.addMember(m, module.Name, module.Name, false)
		}
	}
	for _, d := range slices.Concat(report.Types, report.Protocols, report.Unrecorded, report.Extensions) {
		// A build has records of whichever C types its code happens to need.
		if d.Module != metadata.ForeignModule {
			ds.addSwift(d, catalog)
		}
	}
	for _, c := range report.Conformances {
		ds.addConformance(c)
	}
	for _, d := range slices.Concat(report.ObjCClasses, report.ObjCCategories, report.ObjCProtocols) {
		ds.addObjC(d)
	}
	for _, c := range report.Constructors {
		d := declaration{noun: "constructor", subject: c.Name}
		if c.FieldTypes != nil {
			d.detail = c.Source
		}
		ds.add(d)
	}
}

func (ds *declarations) addSwift(d *dump.Declaration, catalog *metadata.Catalog) {
	name := stableName(d.Name)
	var context *metadata.Context
	if d.Address != nil && catalog.Legacy() == nil {
		context, _ = catalog.Context(*d.Address) // It has been read before.
	}
	// An object that only adds members to a type does not declare it again.
	if d.Kind != dump.Extension && (context != nil || !ds.recorded[name]) {
		t := declaration{noun: "type", isType: true, evidence: fromSymbol}
		if d.Kind == dump.Protocol {
			t.noun = dump.Protocol
		}
		if context != nil {
			name, t.detail, t.evidence = typeName(context.Tree), typeHead(d, context), fromRecord
		}
		t.subject, t.owner = name, enclosingName(name)
		ds.add(t)
		ds.addFields(d, name, context)
	}
	if d.Kind == dump.Protocol {
		if slices.ContainsFunc(d.Slots, func(s dump.Slot) bool { return s.Member == nil }) {
			ds.blind[blindSpot{name, fromRequirements}] = true
		}
		for _, associated := range d.AssociatedTypes {
			ds.add(declaration{noun: "associated type", subject: name + "." + associated.Name, owner: name})
		}
	}
	for _, m := range d.Members {
		ds.addMember(m, name, d.Module, d.Kind == dump.Protocol)
	}
}

// typeHead spells a type's kind, generic signature and superclass.
func typeHead(d *dump.Declaration, c *metadata.Context) string {
	var params, requirements []string
	for _, param := range c.ParamTypes() {
		params = append(params, param.String())
	}
	signature := c.Requirements
	if c.Protocol != nil {
		signature = c.Protocol.Signature
	}
	for _, requirement := range signature {
		requirements = append(requirements, requirement.String())
	}
	head := d.Kind + " " + c.Name
	if params != nil {
		head += "<" + strings.Join(params, ", ") + ">"
	}
	if d.Superclass != "" {
		head += ": " + d.Superclass
	}
	if requirements != nil {
		head += " where " + strings.Join(requirements, ", ")
	}
	return stableName(head)
}

func (ds *declarations) addFields(d *dump.Declaration, owner string, c *metadata.Context) {
	if c == nil && len(d.Fields) == 0 || c != nil && c.Nominal != nil && !hasFieldNames(c.Nominal) {
		ds.blind[blindSpot{owner, fromReflection}] = true
		return
	}
	for _, f := range d.Fields {
		field := declaration{noun: "stored property", subject: owner + "." + f.Name, owner: owner, evidence: fromReflection}
		words := "let "
		switch {
		case d.Kind == dump.Enum && f.Indirect:
			field.noun, words = "case", "indirect case "
		case d.Kind == dump.Enum:
			field.noun, words = "case", "case "
		case f.Mutable:
			words = strings.TrimPrefix(f.Ownership+" var ", " ")
		}
		switch {
		case f.Type != nil && d.Kind == dump.Enum:
			payload := stableName(*f.Type)
			if !strings.HasPrefix(payload, "(") || !strings.HasSuffix(payload, ")") {
				payload = "(" + payload + ")"
			}
			field.detail = words + f.Name + payload
		case f.Type != nil:
			field.detail = words + f.Name + ": " + stableName(*f.Type)
		case f.Unknown == "":
			field.detail = words + f.Name
		}
		ds.add(field)
	}
}

// hasFieldNames reports whether reflection data names all of a type's fields or cases.
func hasFieldNames(t *metadata.Nominal) bool {
	return len(t.Fields) >= t.NumFields && !slices.ContainsFunc(t.Fields, func(f metadata.Field) bool { return f.Name == "" })
}

func (ds *declarations) addMember(m *dump.Member, owner, module string, isRequirement bool) {
	d := declaration{
		noun: m.Kind, subject: owner + "." + m.Name, owner: owner,
		detail: signatureOf(m.Source, module), evidence: fromSymbol,
	}
	if isRequirement {
		d.noun, d.evidence = m.Kind+" requirement", fromRequirements
	} else if m.Exported {
		d.evidence = fromExport
	}
	if m.Static {
		d.noun = "static " + d.noun
	}
	ds.add(d)
}

// signatureOf cuts a member's source down to what its mangled name holds. Its
// modifiers and accessors come and go with optimisation and stripping, and
// whether a name is qualified depends on what else its module declares.
func signatureOf(source, module string) string {
	source, _, _ = strings.Cut(source, " { get")
	for {
		word, rest, _ := strings.Cut(source, " ")
		if !strings.HasPrefix(word, "@") && !slices.Contains([]string{"//", "private", "override", "class", "static"}, word) {
			break
		}
		source = rest
	}
	return withoutQualifier(withoutQualifier(source, "Swift."), module+".")
}

func withoutQualifier(text, qualifier string) string {
	if !strings.Contains(text, qualifier) {
		return text
	}
	for _, before := range []string{" ", "(", "[", "<", "~"} {
		text = strings.ReplaceAll(text, before+qualifier, before)
	}
	return text
}

func (ds *declarations) addConformance(c *dump.Conformance) {
	owner, protocol := stableName(c.Type), stableName(c.Protocol)
	if strings.HasPrefix(owner, metadata.ForeignModule+".") && !c.Retroactive && !ds.types[protocol] && !ds.recorded[protocol] {
		return // The compiler makes these for whichever C types need them.
	}
	detail := "unconditional"
	if len(c.Conditions) > 0 {
		detail = "where " + strings.Join(c.Conditions, ", ")
	}
	ds.add(declaration{noun: "conformance", subject: owner + ": " + protocol, owner: owner, detail: stableName(detail)})
}

// objcName returns the name of a class or a protocol, or of the class that a category extends.
func objcName(d *dump.ObjCDeclaration) string {
	switch {
	case d.SwiftName != nil:
		return stableName(*d.SwiftName)
	case d.Kind == dump.Category:
		return d.Class
	}
	return d.Name
}

// addObjC counts what a category adds as its class's own. Of a Swift class, it takes
// only the selectors.
func (ds *declarations) addObjC(d *dump.ObjCDeclaration) {
	if d.InSDK {
		return
	}
	name, kind := objcName(d), "Objective-C "
	if d.Kind == dump.Protocol {
		kind = "Objective-C protocol's "
	}
	for _, m := range d.Methods {
		sign := "-["
		if m.Static {
			sign = "+["
		}
		ds.add(declaration{noun: kind + "method", subject: sign + name + " " + m.Selector + "]", owner: name, detail: m.Source})
	}
	if d.IsSwift && d.Kind != dump.Protocol {
		return
	}
	if d.Kind != dump.Category {
		head := strings.TrimSuffix(name+": "+d.Superclass, ": ")
		ds.add(declaration{noun: "Objective-C " + d.Kind, subject: name, detail: head, isType: true})
	}
	for _, protocol := range d.Protocols {
		ds.add(declaration{noun: kind + "conformance", subject: name + ": " + protocol, owner: name})
	}
	for _, ivar := range d.Ivars {
		ds.add(declaration{noun: "instance variable", subject: name + "." + ivar.Name, owner: name, detail: ivar.Source})
	}
	for _, property := range d.Properties {
		ds.add(declaration{noun: kind + "property", subject: name + "." + property.Name, owner: name, detail: property.Source})
	}
}
