// Package spirv holds the facts of the Khronos grammar: instructions, operand
// kinds, enums and availability. All tables are static data.
//
// It assumes that its tables are generated from the pinned grammar, and nothing of a module.
package spirv

//go:generate go run ../gen

import (
	"slices"
	"strings"
)

// Magic is the first word of a module.
const Magic = 0x07230203

// Op is a dense index over the instructions of every set and the IR's own ops.
// It is not the opcode of the binary form; that is OpInfo.Code.
type Op uint16

// OpNone is no instruction.
const OpNone Op = 0

// OpInfo is what the grammar says about an instruction.
type OpInfo struct {
	Name       string // "OpFAdd", or "Sin" in an extended set
	Set        Set    // SetUnknown for the IR's own ops
	Class      Class
	HasType    bool
	HasResult  bool
	LeadingIDs uint8 // how many of Operands, from the first, are required ids
	Code       uint16
	Operands   []Operand // without the result type and the result
	Availability
}

// Info returns the grammar's row for op.
func (op Op) Info() *OpInfo {
	if op < endOfGrammar {
		return &opInfos[op]
	}
	return &ownInfos[op-endOfGrammar]
}

func (op Op) String() string { return op.Info().Name }

// CoreOp returns the core instruction with the given opcode, or OpNone.
func CoreOp(code uint32) Op {
	if code < uint32(len(coreOps)) {
		return coreOps[code]
	}
	return OpNone
}

// Class is the chapter of the specification that a core instruction is in.
type Class uint8

// The classes. Instructions of extended sets have ClassNone.
const (
	ClassNone Class = iota
	ClassExclude
	ClassMiscellaneous
	ClassDebug
	ClassAnnotation
	ClassExtension
	ClassModeSetting
	ClassTypeDeclaration
	ClassConstantCreation
	ClassMemory
	ClassFunction
	ClassImage
	ClassConversion
	ClassComposite
	ClassArithmetic
	ClassBit
	ClassRelationalAndLogical
	ClassDerivative
	ClassControlFlow
	ClassAtomic
	ClassPrimitive
	ClassBarrier
	ClassGroup
	ClassDeviceSideEnqueue
	ClassPipe
	ClassNonUniform
	ClassTensor
	ClassGraph
	ClassReserved
)

// Set is an instruction set: the core one or an extended one.
type Set uint8

type setInfo struct {
	importName string // ends in a dot if a version number follows
	first, end Op     // its ops, sorted by Code
}

type namedOp struct {
	name string
	op   Op
}

// ImportedSet returns the set that OpExtInstImport means by name, or SetUnknown.
func ImportedSet(name string) Set {
	for s := SetCore + 1; int(s) < len(setInfos); s++ {
		if known := s.ImportName(); name == known || strings.HasSuffix(known, ".") && strings.HasPrefix(name, known) {
			return s
		}
	}
	return SetUnknown
}

// IsNonSemantic reports whether the set imported as name may be removed from a module.
func IsNonSemantic(name string) bool { return strings.HasPrefix(name, "NonSemantic.") }

// ImportName is the name that OpExtInstImport gives s, less any version number.
func (s Set) ImportName() string { return setInfos[s].importName }

// Op returns the instruction of s with the given number, or OpNone.
func (s Set) Op(code uint32) Op {
	info := &setInfos[s]
	low, high := info.first, info.end
	if guess := uint64(low) + uint64(code) - 1; code > 0 && guess < uint64(high) && uint32(opInfos[guess].Code) == code {
		return Op(guess) // most sets count up from 1
	}
	for low < high {
		middle := low + (high-low)/2
		switch found := uint32(opInfos[middle].Code); {
		case found == code:
			return middle
		case found < code:
			low = middle + 1
		default:
			high = middle
		}
	}
	return OpNone
}

// OpNamed returns the instruction of s with the given name or alias, or OpNone.
func (s Set) OpNamed(name string) Op {
	names := opsByName[s]
	if i, ok := slices.BinarySearchFunc(names, name, func(n namedOp, name string) int { return strings.Compare(n.name, name) }); ok {
		return names[i].op
	}
	return OpNone
}
