package infer

import "github.com/bonnet/bonnet/objc"

// readMethods notes the class of each function that a method list holds.
func (s *survey) readMethods() {
	note := func(members *objc.Members, class string, foreign bool) {
		if tree := objc.SwiftName(class); tree != nil {
			class = tree.String()
		}
		for _, m := range members.AllMethods() {
			if i, ok := startingAt(s.functions, m.Impl); ok {
				s.facts[i].class, s.facts[i].foreign = class, foreign
			}
		}
	}
	for _, class := range s.ObjC().Classes {
		note(&class.Members, class.Name, !class.IsSwift)
	}
	for _, category := range s.ObjC().Categories { // Swift's extensions make these too.
		note(&category.Members, category.Class.String(), false)
	}
}

// classes returns each function's class, or "". Clang emits a method's blocks and
// helpers after it, so what lies between two methods of one class is that class's.
func (s *survey) classes() []string {
	classes, last := make([]string, len(s.facts)), -1
	for i, f := range s.facts {
		classes[i] = f.class
		if f.module != "" {
			last = -1
		} else if f.class != "" {
			if last >= 0 && classes[last] == f.class {
				for j := last; j < i; j++ {
					classes[j] = f.class
				}
			}
			last = i
		}
	}
	return classes
}
