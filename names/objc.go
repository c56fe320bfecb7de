package names

import "strings"

// ObjCClass returns the class in a name such as "-[Cart(Extras) total]", or "".
func ObjCClass(name string) string {
	if !strings.HasPrefix(name, "-[") && !strings.HasPrefix(name, "+[") {
		return ""
	}
	return name[2:max(strings.IndexAny(name, "( "), 2)]
}
