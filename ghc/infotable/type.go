package infotable

import "strconv"

// A Type says how a closure or a stack frame is laid out.
type Type uint32

// The closure types of rts/storage/ClosureTypes.h, which has only grown at its end
// since GHC 8.10. A pair of digits counts the pointers and the other words.
const (
	Invalid Type = iota
	Constr
	Constr10
	Constr01
	Constr20
	Constr11
	Constr02
	ConstrNoCAF
	Fun
	Fun10
	Fun01
	Fun20
	Fun11
	Fun02
	FunStatic
	Thunk
	Thunk10
	Thunk01
	Thunk20
	Thunk11
	Thunk02
	ThunkStatic
	ThunkSelector
	BCO
	AP
	PAP
	APStack
	Ind
	IndStatic
	RetBCO
	RetSmall
	RetBig
	RetFun
	UpdateFrame
	CatchFrame
	UnderflowFrame
	StopFrame
	BlockingQueue
	Blackhole
	MVarClean
	MVarDirty
	TVar
	ArrWords
	MutArrPtrsClean
	MutArrPtrsDirty
	MutArrPtrsFrozenDirty
	MutArrPtrsFrozenClean
	MutVarClean
	MutVarDirty
	Weak
	Prim
	MutPrim
	TSO
	Stack
	TRecChunk
	AtomicallyFrame
	CatchRetryFrame
	CatchSTMFrame
	Whitehole
	SmallMutArrPtrsClean
	SmallMutArrPtrsDirty
	SmallMutArrPtrsFrozenDirty
	SmallMutArrPtrsFrozenClean
	CompactNFData
	Continuation
	AnnFrame

	// NumTypes is the length of an array that any valid Type can index.
	NumTypes = int(iota)
)

type family uint8

const (
	other family = iota
	constructor
	function
	thunk
	frame
)

var types = [NumTypes]struct {
	name   string
	family family
}{
	Invalid:                    {"INVALID_OBJECT", other},
	Constr:                     {"CONSTR", constructor},
	Constr10:                   {"CONSTR_1_0", constructor},
	Constr01:                   {"CONSTR_0_1", constructor},
	Constr20:                   {"CONSTR_2_0", constructor},
	Constr11:                   {"CONSTR_1_1", constructor},
	Constr02:                   {"CONSTR_0_2", constructor},
	ConstrNoCAF:                {"CONSTR_NOCAF", constructor},
	Fun:                        {"FUN", function},
	Fun10:                      {"FUN_1_0", function},
	Fun01:                      {"FUN_0_1", function},
	Fun20:                      {"FUN_2_0", function},
	Fun11:                      {"FUN_1_1", function},
	Fun02:                      {"FUN_0_2", function},
	FunStatic:                  {"FUN_STATIC", function},
	Thunk:                      {"THUNK", thunk},
	Thunk10:                    {"THUNK_1_0", thunk},
	Thunk01:                    {"THUNK_0_1", thunk},
	Thunk20:                    {"THUNK_2_0", thunk},
	Thunk11:                    {"THUNK_1_1", thunk},
	Thunk02:                    {"THUNK_0_2", thunk},
	ThunkStatic:                {"THUNK_STATIC", thunk},
	ThunkSelector:              {"THUNK_SELECTOR", thunk},
	BCO:                        {"BCO", other},
	AP:                         {"AP", other},
	PAP:                        {"PAP", other},
	APStack:                    {"AP_STACK", other},
	Ind:                        {"IND", other},
	IndStatic:                  {"IND_STATIC", other},
	RetBCO:                     {"RET_BCO", frame},
	RetSmall:                   {"RET_SMALL", frame},
	RetBig:                     {"RET_BIG", frame},
	RetFun:                     {"RET_FUN", frame},
	UpdateFrame:                {"UPDATE_FRAME", frame},
	CatchFrame:                 {"CATCH_FRAME", frame},
	UnderflowFrame:             {"UNDERFLOW_FRAME", frame},
	StopFrame:                  {"STOP_FRAME", frame},
	BlockingQueue:              {"BLOCKING_QUEUE", other},
	Blackhole:                  {"BLACKHOLE", other},
	MVarClean:                  {"MVAR_CLEAN", other},
	MVarDirty:                  {"MVAR_DIRTY", other},
	TVar:                       {"TVAR", other},
	ArrWords:                   {"ARR_WORDS", other},
	MutArrPtrsClean:            {"MUT_ARR_PTRS_CLEAN", other},
	MutArrPtrsDirty:            {"MUT_ARR_PTRS_DIRTY", other},
	MutArrPtrsFrozenDirty:      {"MUT_ARR_PTRS_FROZEN_DIRTY", other},
	MutArrPtrsFrozenClean:      {"MUT_ARR_PTRS_FROZEN_CLEAN", other},
	MutVarClean:                {"MUT_VAR_CLEAN", other},
	MutVarDirty:                {"MUT_VAR_DIRTY", other},
	Weak:                       {"WEAK", other},
	Prim:                       {"PRIM", other},
	MutPrim:                    {"MUT_PRIM", other},
	TSO:                        {"TSO", other},
	Stack:                      {"STACK", other},
	TRecChunk:                  {"TREC_CHUNK", other},
	AtomicallyFrame:            {"ATOMICALLY_FRAME", frame},
	CatchRetryFrame:            {"CATCH_RETRY_FRAME", frame},
	CatchSTMFrame:              {"CATCH_STM_FRAME", frame},
	Whitehole:                  {"WHITEHOLE", other},
	SmallMutArrPtrsClean:       {"SMALL_MUT_ARR_PTRS_CLEAN", other},
	SmallMutArrPtrsDirty:       {"SMALL_MUT_ARR_PTRS_DIRTY", other},
	SmallMutArrPtrsFrozenDirty: {"SMALL_MUT_ARR_PTRS_FROZEN_DIRTY", other},
	SmallMutArrPtrsFrozenClean: {"SMALL_MUT_ARR_PTRS_FROZEN_CLEAN", other},
	CompactNFData:              {"COMPACT_NFDATA", other},
	Continuation:               {"CONTINUATION", other},
	AnnFrame:                   {"ANN_FRAME", frame},
}

// Valid reports whether t is a type that a closure or frame can have.
func (t Type) Valid() bool { return t != Invalid && t < Type(NumTypes) }

// String returns the runtime's name for t, such as "CONSTR_1_0".
func (t Type) String() string {
	if t >= Type(NumTypes) {
		return "closure type " + strconv.FormatUint(uint64(t), 10)
	}
	return types[t].name
}

func (t Type) is(f family) bool { return t.Valid() && types[t].family == f }

// IsConstructor reports whether t is that of a data constructor.
func (t Type) IsConstructor() bool { return t.is(constructor) }

// IsFunction reports whether t is that of a compiled function, static or not.
func (t Type) IsFunction() bool { return t.is(function) }

// IsThunk reports whether t is that of a compiled thunk, a CAF or a selector thunk.
func (t Type) IsThunk() bool { return t.is(thunk) }

// IsFrame reports whether t is that of a stack frame.
func (t Type) IsFrame() bool { return t.is(frame) }
