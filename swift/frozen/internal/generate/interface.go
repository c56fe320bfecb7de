package main

import (
	"regexp"
	"strings"
)

// readInterface returns the path of each type and protocol that a module's
// interface declares, and whether its stored properties are fixed for ever.
func readInterface(module, source string) map[string]bool {
	declaration := regexp.MustCompile(
		`^( *)(?:@.* )?(?:extension ([\w.]+)|(?:final )?(?:public|open|internal) (?:final )?(?:struct|enum|class|actor|protocol) (\w+)(?:[ <]))`)
	const indent = 2
	isFrozen := map[string]bool{}
	scopes := []string{module}
	attributes := "" // they may start on the lines before
	for line := range strings.Lines(source) {
		attributes += line
		m := declaration.FindStringSubmatch(line)
		if m != nil {
			scopes = scopes[:min(1+len(m[1])/indent, len(scopes))]
			path := abiPath(m[2])
			if name := m[3]; name != "" {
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
