package verify

import (
	"github.com/spvkit/spvkit/internal/spirv"
)

const (
	float32x2 = floatVector | bits32 | lanes2
	float32x3 = floatVector | bits32 | lanes3
	float32x4 = floatVector | bits32 | lanes4
	int32x2   = intVector | bits32 | lanes2
)

// The rules of GLSL.std.450 that core instructions do not share.
var (
	transcendental = rule{result: floats | bits16or32, operands: []want{same, same}}
	findBit        = rule{result: ints | bits32, operands: []want{intsAlike}}
	floatAndInt    = rule{result: floats, operands: []want{same, ints | sameLanes}}
	length         = rule{result: floatScalar, operands: []want{floats | sameComponent, same | ofFirst}}
	cross          = rule{result: floatVector | lanes3, operands: []want{same, same}}
	refract        = rule{result: floats, operands: []want{same, same, floatScalar}}
	determinant    = rule{result: floatScalar, operands: []want{matrix | sameComponent}, more: (*Verifier).square}
	inverse        = rule{result: matrix, operands: []want{same}, more: (*Verifier).square}

	floatOut     = rule{result: floats, operands: []want{same, pointer}, more: (*Verifier).floatOut}
	exponentOut  = rule{result: floats, operands: []want{same, pointer}, more: (*Verifier).exponentOut}
	floatPair    = rule{result: structure, operands: []want{floats}, more: (*Verifier).pairOfFirst}
	exponentPair = rule{result: structure, operands: []want{floats}, more: (*Verifier).exponentPair}

	pack4        = rule{result: int32Scalar, operands: []want{float32x4}}
	pack2        = rule{result: int32Scalar, operands: []want{float32x2}}
	packDouble   = rule{result: floatScalar | bits64, operands: []want{int32x2}}
	unpack4      = rule{result: float32x4, operands: []want{int32Scalar}}
	unpack2      = rule{result: float32x2, operands: []want{int32Scalar}}
	unpackDouble = rule{result: int32x2, operands: []want{floatScalar | bits64}}

	atSample = rule{result: floats, operands: []want{pointer, int32Scalar}, stages: fragment, more: (*Verifier).interpolant}
	atOffset = rule{result: floats, operands: []want{pointer, floatVector | lanes2}, stages: fragment, more: (*Verifier).interpolant}

	foreign  = rule{takes: anyIDsAhead} // an OpExtInst of any other set
	reserved = rule{more: func(v *Verifier) { v.fail("the instruction is reserved") }}
)

func (v *Verifier) square() {
	if rows, columns := v.size(v.operand(0), false); rows != columns {
		v.failOperand(0, "a square matrix")
	}
}

func (v *Verifier) floatOut() {
	if v.pointee(1) != v.result {
		v.failOperand(1, "a pointer to "+v.show(v.result))
	}
	v.write(v.arg(1))
}

const exponents = ints | bits16or32 | sameLanes

func (v *Verifier) exponentOut() {
	if !v.meets(v.pointee(1), exponents, v.result) {
		v.failOperand(1, "a pointer to "+v.describe(exponents, v.result))
	}
	v.write(v.arg(1))
}

func (v *Verifier) exponentPair() {
	if first, second := v.pair(); first != v.operand(0) || !v.meets(second, exponents, first) {
		v.fail("the result must be a struct of %s and as many integers, but is %s", v.show(v.operand(0)), v.show(v.result))
	}
}

func (v *Verifier) interpolant() {
	if v.pointee(0) != v.result || v.m.Storage(v.arg(0)) != spirv.StorageClassInput {
		v.failOperand(0, "a pointer to "+v.show(v.result)+" in Input")
	}
}
