package demangle

// What the old grammar shares with today's. Punycode, operators and value
// witnesses are refused until that parser provides them.

const (
	oldChangeConstantFunction = iota
	oldChangeConstantGlobal
	oldChangeConstantInteger
	oldChangeConstantFloat
	oldChangeConstantString
	oldChangeClosure
	oldChangeBoxToValue
	oldChangeBoxToStack
	oldChangeInOutToOut

	oldChangeDead              = 1 << 6
	oldChangeOwnedToGuaranteed = 1 << 7
	oldChangeExploded          = 1 << 8
	oldChangeGuaranteedToOwned = 1 << 9
)

var oldValueWitnesses []struct{ code, name string }

func (o *oldParser) decodePunycode(string) (string, bool) { return "", false }

func (o *oldParser) decodeOperator(string) (string, bool) { return "", false }
