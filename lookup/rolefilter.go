package lookup

import (
	"fmt"
	"slices"
	"strings"
)

// A RoleFilter chooses roles. The zero value allows them all.
type RoleFilter struct{ only, except []Role }

// ParseRoles returns the filter that terms describe. A term is a role, in which
// hyphens may stand for spaces, or the last word of a family, such as "thunk".
// After "-" or "!" it is left out; if every term is so, the other roles remain.
func ParseRoles(terms []string) (RoleFilter, error) {
	var f RoleFilter
	for _, term := range terms {
		term = strings.TrimSpace(term)
		name := strings.TrimLeft(term, "-!")
		roles := rolesCalled(name)
		switch {
		case len(roles) == 0:
			return RoleFilter{}, fmt.Errorf("no role is called %q", name)
		case name == term:
			f.only = append(f.only, roles...)
		default:
			f.except = append(f.except, roles...)
		}
	}
	return f, nil
}

func rolesCalled(name string) []Role {
	name = strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(name))
	if slices.Contains(Roles(), Role(name)) {
		return []Role{Role(name)}
	}
	return slices.DeleteFunc(Roles(), func(r Role) bool { return !strings.HasSuffix(string(r), " "+name) })
}

func (f RoleFilter) allows(role Role) bool {
	return (len(f.only) == 0 || slices.Contains(f.only, role)) && !slices.Contains(f.except, role)
}
