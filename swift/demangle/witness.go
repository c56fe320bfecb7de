package demangle

// witnessOperators follow "W".
var witnessOperators = family{
	'C': {kind: EnumCase, takes: of{anEntity}},
	'G': {kind: GenericProtocolWitnessTable, takes: of{aConformance}},
	'I': {kind: GenericProtocolWitnessTableInstantiationFunction, takes: of{aConformance}},
	'J': {kind: DifferentiabilityWitness, parse: (*parser).differentiabilityWitness},
	'L': {kind: LazyProtocolWitnessTableCacheVariable, takes: of{aType, aConformance}},
	'O': {family: &outlinedOperators},
	'P': {kind: ProtocolWitnessTable, takes: of{aConformance}},
	'S': {kind: ProtocolSelfConformanceWitnessTable, takes: of{aProtocol}},
	'T': {kind: AssociatedTypeWitnessTableAccessor, takes: of{aConformance, anAssociatedTypePath, aType}},
	'V': {kind: ValueWitnessTable, takes: of{aType}},
	'Z': {kind: GlobalVariableOnceFunction, parse: (*parser).globalOnce},
	'a': {kind: ProtocolWitnessTableAccessor, takes: of{aConformance}},
	'b': {kind: BaseWitnessTableAccessor, takes: of{aConformance, aType}},
	'l': {kind: LazyProtocolWitnessTableAccessor, takes: of{aType, aConformance}},
	'p': {kind: ProtocolWitnessTablePattern, takes: of{aConformance}},
	'r': {kind: ResilientProtocolWitnessTable, takes: of{aConformance}},
	't': {kind: AssociatedTypeMetadataAccessor, takes: of{aConformance, aDeclName}},
	'v': {kind: FieldOffset, parse: (*parser).fieldOffset},
	'z': {kind: GlobalVariableOnceToken, parse: (*parser).globalOnce},
}

// outlinedOperators follow "WO".
var outlinedOperators = family{
	'B': {kind: OutlinedInitializeWithTakeNoValueWitness, parse: (*parser).outlined},
	'C': {kind: OutlinedInitializeWithCopyNoValueWitness, parse: (*parser).outlined},
	'D': {kind: OutlinedAssignWithTakeNoValueWitness, parse: (*parser).outlined},
	'F': {kind: OutlinedAssignWithCopyNoValueWitness, parse: (*parser).outlined},
	'H': {kind: OutlinedDestroyNoValueWitness, parse: (*parser).outlined},
	'b': {kind: OutlinedInitializeWithTake, parse: (*parser).outlined},
	'c': {kind: OutlinedInitializeWithCopy, parse: (*parser).outlined},
	'd': {kind: OutlinedAssignWithTake, parse: (*parser).outlined},
	'e': {kind: OutlinedConsume, parse: (*parser).outlined},
	'f': {kind: OutlinedAssignWithCopy, parse: (*parser).outlined},
	'g': {kind: OutlinedEnumGetTag, parse: (*parser).outlined},
	'h': {kind: OutlinedDestroy, parse: (*parser).outlined},
	'i': {kind: OutlinedEnumTagStore, parse: (*parser).outlined},
	'j': {kind: OutlinedEnumProjectDataForLoad, parse: (*parser).outlined},
	'r': {kind: OutlinedRetain, parse: (*parser).outlined},
	's': {kind: OutlinedRelease, parse: (*parser).outlined},
	'y': {kind: OutlinedCopy, parse: (*parser).outlined},
}

func (p *parser) outlined(kind Kind) *Node {
	signature := p.pop(DependentGenericSignature)
	n := p.addOptional(p.node(kind, p.pop(Type)), signature)
	if kind == OutlinedEnumTagStore || kind == OutlinedEnumProjectDataForLoad {
		return p.add(n, p.ordinalNode(Number)) // the case
	}
	return n
}

// directness gives the word for each Index of a Directness node.
var directness = [...]string{"direct ", "indirect "}

func (p *parser) fieldOffset(kind Kind) *Node {
	switch p.next() {
	case 'd':
		return p.node(kind, p.index(Directness, 0), p.popIf(isEntity))
	case 'i':
		return p.node(kind, p.index(Directness, 1), p.popIf(isEntity))
	}
	return nil
}

// globalOnce reads the variables that one lazy initializer sets, each followed by "_".
func (p *parser) globalOnce(kind Kind) *Node {
	mark := len(p.pending)
	for p.pop(FirstElementMarker) != nil {
		p.pending = append(p.pending, p.popIf(isDeclName))
	}
	names := p.gatherReversed(GlobalVariableOnceDeclList, mark)
	return p.node(kind, p.popContext(), names)
}

// valueWitnesses is in the order of the Index that a ValueWitness node holds.
var valueWitnesses = [...]struct{ code, name string }{
	{"al", "allocateBuffer"},
	{"ca", "assignWithCopy"},
	{"ta", "assignWithTake"},
	{"de", "deallocateBuffer"},
	{"xx", "destroy"},
	{"XX", "destroyBuffer"},
	{"Xx", "destroyArray"},
	{"CP", "initializeBufferWithCopyOfBuffer"},
	{"Cp", "initializeBufferWithCopy"},
	{"cp", "initializeWithCopy"},
	{"Tk", "initializeBufferWithTake"},
	{"tk", "initializeWithTake"},
	{"pr", "projectBuffer"},
	{"TK", "initializeBufferWithTakeOfBuffer"},
	{"Cc", "initializeArrayWithCopy"},
	{"Tt", "initializeArrayWithTakeFrontToBack"},
	{"tT", "initializeArrayWithTakeBackToFront"},
	{"xs", "storeExtraInhabitant"},
	{"xg", "getExtraInhabitantIndex"},
	{"ug", "getEnumTag"},
	{"up", "destructiveProjectEnumData"},
	{"ui", "destructiveInjectEnumTag"},
	{"et", "getEnumTagSinglePayload"},
	{"st", "storeEnumTagSinglePayload"},
}

func (p *parser) valueWitness(kind Kind) *Node {
	code := p.take(2)
	for i := range valueWitnesses {
		if valueWitnesses[i].code == code {
			return p.node(kind, p.index(Index, uint64(i)), p.pop(Type))
		}
	}
	return nil
}
