package size

import (
	"github.com/bonnet/bonnet/image"
	"github.com/bonnet/bonnet/size/internal/claim"
	"github.com/bonnet/bonnet/size/internal/infer"
)

// chargeEmitters gives each Swift function to the module whose compilation emitted it. For
// a specialisation or a helper, that is not the module in its name. It is the one that can
// do something about it, and the only one that a stripped copy still shows.
func chargeEmitters(img *image.Image, symbols []symbol, lb *labeller) {
	members, functions := make([]*symbol, 0, len(symbols)), make([]infer.Function, 0, len(symbols))
	amongSwift := false
	for i := range symbols {
		s := &symbols[i]
		if !s.Code {
			continue
		}
		f := infer.Function{Binding: s.binding}
		switch {
		case s.swift && s.owner.Module != swiftHelpers:
			f.Module = s.owner.Module
		case s.swift, s.owner.Module == swiftHelpers, s.kind == claim.Outlined && amongSwift:
		case s.Name == "main" && infer.HasSwiftMain(img):
			f.Binding = infer.Opening
		default:
			amongSwift = false
			continue
		}
		members, functions, amongSwift = append(members, s), append(functions, f), true
	}
	for i, module := range infer.Emitters(img, functions) {
		if s := members[i]; module != "" && module != s.owner.Module {
			s.owner = lb.owner(claim.Owner{Module: module, Type: s.owner.Type})
		}
	}
}
