package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/dump"
)

const ifNoSDK = "#if !__has_include(<" + dump.FoundationHeader + ">)"

// headers writes the Objective-C part of a dump as one header.
func (s *sourceWriter) headers(h *dump.Headers) {
	s.gap()
	s.comment("MARK: - Objective-C")
	if h.Incidental {
		s.prefix = "// "
	} else {
		s.prelude(h)
	}
	for _, d := range h.Declarations {
		s.objcDeclaration(d)
	}
	s.prefix = ""
}

// prelude writes what the declarations need. With Apple's SDK that comes from its
// headers, and without it from what the binary says.
func (s *sourceWriter) prelude(h *dump.Headers) {
	s.gap()
	for _, header := range h.Imports {
		s.importIfPresent(header)
		s.line(Faint, "#endif")
	}
	s.gap()
	s.forward("@class ", h.Classes)
	s.forward("@protocol ", h.Protocols)
	for _, typedef := range h.Typedefs {
		s.line(Plain, typedef)
	}
	for _, class := range h.StandIns {
		s.gap()
		if class.Header != "" {
			s.importIfPresent(class.Header)
			s.line(Faint, "#else")
		}
		s.line(Plain, "@interface "+class.Name+" @end", "declared elsewhere")
		if class.Header != "" {
			s.line(Faint, "#endif")
		}
	}
	s.gap()
	for _, r := range h.Records {
		if r.Opaque {
			s.line(Plain, r.Spelling+";", encodedName(r))
		}
	}
	for _, r := range h.Records {
		if !r.Opaque {
			s.unlessSDK(r.InSDK, func() { s.record(r) })
		}
	}
}

func (s *sourceWriter) importIfPresent(header string) {
	s.line(Faint, "#if __has_include(<"+header+">)")
	s.line(Plain, "#import <"+header+">")
}

func (s *sourceWriter) forward(keyword string, names []string) {
	const perLine = 4
	for line := range slices.Chunk(names, perLine) {
		s.line(Plain, keyword+strings.Join(line, ", ")+";")
	}
}

// unlessSDK writes a paragraph, which the compiler skips if the SDK has it too.
func (s *sourceWriter) unlessSDK(inSDK bool, write func()) {
	if s.gap(); inSDK {
		s.line(Faint, ifNoSDK)
		defer s.line(Faint, "#endif")
	}
	write()
}

// encodedName returns the name of a record, if its tag does not spell it.
func encodedName(r dump.Record) string {
	if strings.HasSuffix(r.Spelling, " "+r.Name) {
		return ""
	}
	return r.Name
}

func (s *sourceWriter) record(r dump.Record) {
	s.line(Heading, r.Spelling+" {", encodedName(r))
	s.indent += 4
	for _, field := range r.Fields {
		s.line(Plain, field+";")
	}
	if len(r.Fields) == 0 {
		s.comment("No fields are recorded.")
	}
	s.indent -= 4
	s.line(Heading, "};")
}

func (s *sourceWriter) objcDeclaration(d *dump.ObjCDeclaration) {
	s.unlessSDK(d.InSDK, func() {
		remarks := []string{s.address(&d.Address), d.Note}
		if d.SwiftName != nil {
			remarks = append(remarks, "in Swift, "+*d.SwiftName)
		}
		if len(d.Ivars) == 0 {
			s.line(Heading, d.Source, remarks...)
		} else {
			s.line(Heading, d.Source+" {", remarks...)
			s.ivars(d.Ivars)
			s.line(Heading, "}")
		}
		s.objcMembers(d, false)
		if slices.ContainsFunc(d.Methods, func(m *dump.ObjCMethod) bool { return m.Optional }) ||
			slices.ContainsFunc(d.Properties, func(p *dump.ObjCProperty) bool { return p.Optional }) {
			s.line(Keyword, "@optional")
			s.objcMembers(d, true)
		}
		s.line(Heading, "@end")
	})
}

func (s *sourceWriter) ivars(ivars []*dump.Ivar) {
	s.indent += 4
	for _, v := range ivars {
		offset, unknown := "offset set at run time", ""
		if v.Offset != nil {
			offset = fmt.Sprintf("+%#x", *v.Offset)
		}
		if v.Type == nil {
			unknown = "type unknown"
		}
		s.line(Plain, v.Source, offset, unknown)
	}
	s.indent -= 4
}

func (s *sourceWriter) objcMembers(d *dump.ObjCDeclaration, optional bool) {
	for _, p := range d.Properties {
		if p.Optional == optional {
			s.line(Plain, p.Source, p.Note)
		}
	}
	for _, m := range d.Methods {
		if m.Optional == optional {
			s.line(Plain, m.Source, s.address(m.Address))
			s.mark(nil, m.Address)
		}
	}
}

// selectors lists the Objective-C methods of a Swift declaration that no member
// stands for.
func (s *sourceWriter) selectors(methods []*dump.ObjCMethod) {
	s.gap()
	for _, m := range methods {
		attribute := "@objc "
		if m.Optional {
			attribute += "optional "
		}
		s.comment(attribute+m.Source, s.address(m.Address))
		s.mark(nil, m.Address)
	}
}
