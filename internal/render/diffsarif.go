package render

import (
	"fmt"
	"slices"

	"github.com/bonnet/bonnet/diff"
)

// AddDiff adds a finding for each regression. Those with no line go to the new file.
func (s *SARIF) AddDiff(r *diff.Report) {
	s.Warnings = slices.Concat(s.Warnings, r.Problems, r.Notes)
	for _, v := range r.Verdicts {
		if v.Outcome != diff.Passed {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s %s: %s", v.Aspect, v.Outcome, v.Reason))
		}
	}
	for _, c := range r.Changes {
		if !c.Harms() {
			continue
		}
		finding := Finding{Rule: string(c.Aspect) + "/" + c.Kind, Serious: true, File: r.New}
		finding.Message = changeSubject(c) + ": " + changeText(c)
		if c.Source != nil {
			finding.File, finding.Line = c.Source.File, c.Source.Line
		}
		if c.Aspect == diff.Cost && !r.Profiles {
			finding.Function = c.Subject
		}
		description, help := diffRule(c.Aspect)
		s.AddRule(finding.Rule, description, help)
		s.Findings = append(s.Findings, finding)
	}
}

func diffRule(aspect diff.Aspect) (description, help string) {
	switch aspect {
	case diff.Cost:
		return "Code has more hidden costs than before.", "bonnet cost --sites lists a function's costs, with a remedy for each kind."
	case diff.Size:
		return "The file is larger than before.", "bonnet size --by module,type says where its bytes went."
	case diff.Layout:
		return "A type's layout changed for the worse.", "bonnet layout shows the type as it lies in memory."
	default:
		return "Callers that were built against the old build may break.", "Restore what they depend on, or rebuild them."
	}
}
