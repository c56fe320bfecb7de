package render

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// SARIF gathers findings for code review, and writes them as one run of the OASIS
// Static Analysis Results Interchange Format, version 2.1.0.
type SARIF struct {
	Version  string // bonnet's.
	Findings []Finding
	Warnings []string // What kept the analysis from being complete.

	rules []object
}

// A Finding is one remark on a place in a file.
type Finding struct {
	Rule, Message string
	Serious       bool // A warning, not a note.
	File          string
	Line          int // 0 if it is not known.
	Function      string
}

type object = map[string]any

// AddRule describes a kind of finding, unless that has been done.
func (s *SARIF) AddRule(id, description, help string) {
	if !slices.ContainsFunc(s.rules, func(rule object) bool { return rule["id"] == id }) {
		s.rules = append(s.rules, object{"id": id, "shortDescription": object{"text": description}, "help": object{"text": help}})
	}
}

// Write writes the log. Files under the current folder get relative names, which is
// how a code host matches them with its own.
func (s *SARIF) Write(w io.Writer) error {
	results, warnings := []object{}, []object{}
	for _, f := range s.Findings {
		results = append(results, f.result())
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, object{"level": "warning", "message": sarifMessage(warning)})
	}
	return JSON(w, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "bonnet", "version": s.Version, "rules": append([]object{}, s.rules...)}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": warnings}},
			"results":     results,
		}},
	})
}

func (f Finding) result() object {
	physical := object{"artifactLocation": object{"uri": fileURI(f.File)}}
	if f.Line > 0 {
		physical["region"] = object{"startLine": f.Line}
	}
	location := object{"physicalLocation": physical}
	if f.Function != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": f.Function, "kind": "function"}}
	}
	level := "note"
	if f.Serious {
		level = "warning"
	}
	return object{"ruleId": f.Rule, "level": level, "message": sarifMessage(f.Message), "locations": []object{location}}
}

// sarifMessage keeps a target's text from forming a link, [text](target).
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}

func fileURI(file string) string {
	file = nearPath(file)
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) || strings.HasPrefix(file, "/") {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}

var workingFolder = sync.OnceValues(os.Getwd)

// nearPath returns a path relative to the current folder, if it lies under that.
func nearPath(file string) string {
	if here, err := workingFolder(); err == nil {
		if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return file
}
