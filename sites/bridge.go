package sites

import (
	"github.com/bonnet/bonnet/swift/demangle"
	"github.com/bonnet/bonnet/swift/metadata"
)

// bridgeText describes a method of _ObjectiveCBridgeable. It is "" for anything else.
func bridgeText(entity *demangle.Node) string {
	if entity.Kind == demangle.Static {
		entity = entity.Child(0)
	}
	if entity == nil || entity.Kind != demangle.Function || entity.Child(1) == nil {
		return ""
	}
	short := func(t *demangle.Node) string {
		if t = metadata.Unbound(withoutOptional(t)); metadata.IsDeclaration(t) && t.Child(1).Text != "" {
			return t.Child(1).Text
		}
		return "an object"
	}
	signature := signatureOf(entity)
	switch entity.Child(1).Text {
	case "_bridgeToObjectiveC":
		return "bridges " + short(declarer(entity)) + " to " + short(signature.result)
	case "_unconditionallyBridgeFromObjectiveC", "_forceBridgeFromObjectiveC", "_conditionallyBridgeFromObjectiveC":
		if len(signature.parameters) > 0 {
			return "bridges " + short(signature.parameters[0]) + " to " + short(declarer(entity))
		}
	}
	return ""
}
