package main

import (
	"regexp"
	"strings"
)

// readInterface returns the path of each type and protocol that a module's
// interface declares, and whether its stored properties are fixed for ever.
func readInterface(module, source string) map[string]bool {
	const nominal = `(?:final )?(?:public|open|internal) (?:final )?(?:struct|enum|class|actor|protocol) (\w+)[ <]`
	declaration := regexp.MustCompile(`^( *)(?:@.* )?(?:extension ([\w.]+)|` + nominal + `)`)
	const indent = 2
	isFrozen := map[string]bool{}
	scopes := []string{module}
	attributes := "" // they may start on the lines before
	for line := range strings.Lines(source) {
		attributes += line
		m := declaration.FindStringSubmatch(line)
		if m != nil {
			margin, extended, name := m[1], m[2], m[3]
			scopes = scopes[:min(1+len(margin)/indent, len(scopes))]
			path := abiPath(extended)
			if name != "" {
				path = abiPath(scopes[len(scopes)-1] + "." + name)
				isFrozen[path] = strings.Contains(attributes, "@frozen") || strings.Contains(attributes, "@_fixed_layout")
			}
			scopes = append(scopes, path)
		}
		if m != nil || !strings.HasPrefix(strings.TrimSpace(line), "@") {
			attributes = ""
		}
	}
	return isFrozen
}

// abiPath spells a path as mangled names do, where _Concurrency is part of Swift.
func abiPath(path string) string {
	if rest, ok := strings.CutPrefix(path, "_Concurrency."); ok {
		return "Swift." + rest
	}
	return path
}
