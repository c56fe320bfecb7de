package render

import (
	"strings"

	"github.com/bonnet/bonnet/cost"
	"github.com/bonnet/bonnet/sites"
)

// AddCosts adds a finding for each kind of cost on each line of a report that has
// its sites. Those with no line go to the start of their function, or to the binary.
func (s *SARIF) AddCosts(r *cost.Report, binary string) {
	for _, kind := range r.Kinds {
		s.AddRule(string(kind.Name), kind.Why, kind.Remedy)
	}
	if r.Blind != "" {
		s.Warnings = append(s.Warnings, binary+": only indirect calls are counted: "+r.Blind)
	}
	s.Warnings = append(s.Warnings, r.Problems...)
	for _, f := range r.Functions {
		for _, alike := range sitesByLineAndKind(f.Sites) {
			finding := Finding{Rule: string(alike[0].Kind), Function: f.Display, File: binary}
			finding.Message, finding.Serious = describeSites(alike)
			at := alike[0].Source
			if at == nil {
				at, finding.Message = f.Source, "Somewhere in "+f.Display+": "+finding.Message
			}
			if at != nil {
				finding.File, finding.Line = at.File, at.Line
			}
			s.Findings = append(s.Findings, finding)
		}
	}
}

func sitesByLineAndKind(all []cost.Site) (groups [][]cost.Site) {
	type key struct {
		cost.Position
		kind sites.Kind
	}
	index := map[key]int{}
	for _, site := range all {
		k := key{kind: site.Kind}
		if site.Source != nil {
			k.Position = *site.Source
		}
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], site)
	}
	return groups
}

// describeSites says each different thing once, with the number of its sites.
func describeSites(alike []cost.Site) (message string, inLoop bool) {
	var texts []string
	counts := map[string]int{}
	for _, site := range alike {
		text := site.Text + prefixed(", ", loopMark(site.LoopDepth))
		if counts[text]++; counts[text] == 1 {
			texts = append(texts, text)
		}
		inLoop = inLoop || site.LoopDepth > 0
	}
	for i, text := range texts {
		if n := counts[text]; n > 1 {
			texts[i] += " (" + Number(n) + " sites)"
		}
	}
	return strings.Join(texts, "; "), inLoop
}
