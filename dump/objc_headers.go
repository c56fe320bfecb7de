package dump

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bonnet/bonnet/objc/ctype"
)

// FoundationHeader is the header whose presence shows that Apple's SDK is at hand.
const FoundationHeader = "Foundation/Foundation.h"

// headers spells and orders the entries that are marked for it. It returns nil if
// there are none.
func (o *objcBuilder) headers(entries []*objcEntry) *Headers {
	h := &Headers{}
	missing := map[string]string{} // the symbol of each class that needs a stand-in
	visited := map[*objcEntry]bool{}
	var visit func(e *objcEntry, depth int)
	visit = func(e *objcEntry, depth int) {
		if visited[e] {
			return
		}
		visited[e] = true
		need := func(other *objcEntry) bool {
			if other == nil || !other.inHeaders || depth == maxAncestors {
				return false
			}
			visit(other, depth+1)
			e.Needs = append(e.Needs, &other.ObjCDeclaration)
			return true
		}
		if (e.Kind == Category || e.Superclass != "") && !need(o.classes[e.base.Name]) {
			missing[e.baseIdentifier()] = e.base.Symbol
		}
		for _, name := range e.Protocols {
			need(o.protocols[name])
		}
		o.spell(e)
		h.Declarations = append(h.Declarations, &e.ObjCDeclaration)
	}
	for _, e := range entries {
		if e.inHeaders {
			visit(e, 0)
		}
	}
	if h.Declarations == nil {
		return nil
	}

	for _, record := range o.scope.Records() {
		h.Records = append(h.Records, Record{record, isSDKName(record.Name) && strings.HasSuffix(record.Spelling, " "+record.Name)})
	}
	h.Classes, h.Protocols, h.Typedefs = o.scope.Classes(), o.scope.Protocols(), o.scope.Typedefs()
	h.Imports, h.StandIns = o.systemHeaders(), o.standIns(missing)
	return h
}

// systemHeaders returns the headers of Apple's frameworks that the image links.
func (o *objcBuilder) systemHeaders() []string {
	headers := []string{FoundationHeader}
	for _, library := range o.image.Dependencies {
		if header := headerOf(library.Name); header != "" && strings.HasPrefix(library.Name, "/System/Library/Frameworks/") {
			headers = append(headers, header)
		}
	}
	slices.Sort(headers)
	return slices.Compact(headers)
}

func (o *objcBuilder) standIns(symbols map[string]string) []StandIn {
	libraries := map[string]string{}
	for _, symbol := range symbols {
		libraries[symbol] = ""
	}
	imports, _ := o.image.Imports() // without them a stand-in merely has no header
	for _, imported := range imports {
		if _, wanted := libraries[imported.Name]; wanted {
			libraries[imported.Name] = imported.Library
		}
	}
	var standIns []StandIn
	for _, name := range slices.Sorted(maps.Keys(symbols)) {
		header := headerOf(libraries[symbols[name]])
		switch {
		case name == "NSObject" && symbols[name] != "":
			header = "objc/NSObject.h"
		case strings.HasPrefix(name, "_Tt"):
			header = "" // no header declares a Swift class by its mangled name
		case header == "" && symbols[name] != "" && strings.HasPrefix(name, "NS"):
			header = FoundationHeader
		}
		standIns = append(standIns, StandIn{name, header})
	}
	return standIns
}

// headerOf returns the umbrella header of a framework, or "" for another library.
func headerOf(library string) string {
	name := path.Base(library)
	switch {
	case !ctype.IsIdentifier(name) || !strings.Contains(library, name+".framework/"):
		return ""
	case name == "CoreFoundation" || name == "CFNetwork": // they hold some of Foundation's classes
		return FoundationHeader
	}
	return name + "/" + name + ".h"
}

// isSDKName reports whether a struct or a protocol is named as Apple's are. A
// binary does not record where either was declared.
func isSDKName(name string) bool {
	for _, prefix := range []string{"NS", "UI", "CG", "CA", "CF", "CM", "CL", "AV", "MK", "MTL", "WK", "SK", "UN"} {
		rest, ok := strings.CutPrefix(strings.TrimLeft(name, "_"), prefix)
		if ok && len(rest) > 1 && 'A' <= rest[0] && rest[0] <= 'Z' {
			return true
		}
	}
	return strings.HasPrefix(name, "_opaque_pthread_") || strings.HasPrefix(name, "OS_") ||
		slices.Contains([]string{"os_unfair_lock_s", "timespec", "timeval", "objc_object", "objc_class", "__sFILE", "__sbuf"}, name)
}
