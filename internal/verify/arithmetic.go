package verify

import (
	"github.com/spvkit/spvkit/internal/ir"
	"github.com/spvkit/spvkit/internal/spirv"
)

// The rules of arithmetic, bit, relational and logical instructions.
var (
	floatwise    = rule{result: floats, operands: []want{same, same, same}}
	intwise      = rule{result: ints, operands: []want{intsAlike, intsAlike, intsAlike}}
	unsignedwise = rule{result: ints | unsigned, operands: []want{same, same}}
	boolwise     = rule{result: bools, operands: []want{same, same}}
	derivative   = rule{result: floats | bits16or32, operands: []want{same}, stages: fragment | derivativeGroups}

	shift        = rule{result: ints, operands: []want{intsAlike, ints | sameLanes}}
	insertField  = rule{result: ints, operands: []want{same, same, intScalar, intScalar}}
	extractField = rule{result: ints, operands: []want{same, intScalar, intScalar}}
	countBits    = rule{result: ints, operands: []want{ints | sameLanes}}

	intComparison = rule{result: bools, operands: []want{ints | sameLanes, intsAlike | ofFirst}}
	floatTest     = rule{result: bools, operands: []want{floats | sameLanes, same | ofFirst}}
	boolReduction = rule{result: boolScalar, operands: []want{boolVector}}
	choice        = rule{result: data, operands: []want{bools, same, same}, more: (*Verifier).choice}
	assume        = rule{operands: []want{boolScalar}}
	expect        = rule{result: ints | bools, operands: []want{same, same}}

	withCarry     = rule{result: structure, operands: []want{ints | unsigned, same | ofFirst}, more: (*Verifier).pairOfFirst}
	signedProduct = rule{result: structure, operands: []want{ints, same | ofFirst}, more: (*Verifier).pairOfFirst}

	scaleVector  = rule{result: floatVector, operands: []want{same, component}}
	scaleMatrix  = rule{result: matrix | floatVector | intVector, operands: []want{same, component}, more: (*Verifier).scaleMatrix}
	dot          = rule{result: floatScalar, operands: []want{floatVector | sameComponent, same | ofFirst}}
	vectorMatrix = rule{result: floatVector, operands: []want{floatVector | sameComponent, matrix | sameComponent}, more: (*Verifier).product}
	matrixVector = rule{result: floatVector, operands: []want{matrix | sameComponent, floatVector | sameComponent}, more: (*Verifier).product}
	matrixMatrix = rule{result: matrix, operands: []want{matrix | sameComponent, matrix | sameComponent}, more: (*Verifier).product}
	outerProduct = rule{result: matrix, operands: []want{floatVector | sameComponent, floatVector | sameComponent}, more: (*Verifier).product}
	transpose    = rule{result: matrix, operands: []want{matrix | sameComponent}, more: (*Verifier).transpose}
	integerDot   = rule{result: intScalar, operands: []want{ints, intsAlike | ofFirst, same}, more: (*Verifier).integerDot}
)

// choice checks OpSelect.
func (v *Verifier) choice() {
	is := v.types[v.result].is
	switch {
	case is&pointer != 0:
		v.variablePointer(v.result)
	case is&(scalars|vectors) != 0, is&other != 0 && v.declares(spirv.CapabilityBindlessTextureNV):
	case !v.since(spirv.Version1_4):
		v.fail("before SPIR-V 1.4 the result must be a scalar, a vector or a pointer, but is %s", v.show(v.result))
	case is&other != 0 && !v.may(spirv.CapabilityBindlessTextureNV, spirv.CapabilityKernel):
		v.fail("it cannot choose between values of the opaque type %s", v.show(v.result))
	}
	if v.operand(0) != ir.Bool || !v.since(spirv.Version1_4) {
		v.expectOperand(0, bools|sameLanes)
	}
}

// pairOfFirst checks that the result is a struct of two values like the first operand.
func (v *Verifier) pairOfFirst() {
	if first, second := v.pair(); first != v.operand(0) || second != first {
		v.fail("the result must be a struct of two %s, but is %s", v.show(v.operand(0)), v.show(v.result))
	}
}

// pair returns the members of the result, or zeros if it has not two.
func (v *Verifier) pair() (first, second ir.Type) {
	if members := v.m.Members(v.result); len(members) == 2 {
		return members[0].Type, members[1].Type
	}
	return 0, 0
}

func (v *Verifier) scaleMatrix() {
	if v.m.Kind(v.result) == ir.KindVector {
		v.expectResult(matrix)
	}
}

// size returns the rows and columns of a matrix, or of a vector that stands as a row or as a column.
func (v *Verifier) size(t ir.Type, asRow bool) (rows, columns uint32) {
	switch info := v.m.Info(t); {
	case info.Kind == ir.KindMatrix:
		return v.types[info.Elem].lanes, info.Len
	case asRow:
		return 1, info.Len
	default:
		return info.Len, 1
	}
}

// product checks the sizes in a product of linear algebra.
func (v *Verifier) product() {
	rowFirst := v.code == spirv.OpVectorTimesMatrix
	rows, inner := v.size(v.operand(0), rowFirst)
	otherInner, columns := v.size(v.operand(1), v.code == spirv.OpOuterProduct)
	if r, c := v.size(v.result, rowFirst); inner != otherInner || r != rows || c != columns {
		v.fail("the sizes do not fit: %s times %s cannot give %s", v.show(v.operand(0)), v.show(v.operand(1)), v.show(v.result))
	}
}

func (v *Verifier) transpose() {
	rows, columns := v.size(v.operand(0), false)
	if r, c := v.size(v.result, false); r != columns || c != rows {
		v.fail("the result must have %d rows and %d columns, but is %s", columns, rows, v.show(v.result))
	}
}

func (v *Verifier) integerDot() {
	first, width := &v.types[v.operand(0)], uint32(8)
	packed := first.is&intScalar != 0
	switch {
	case packed != (len(v.lits()) > 0):
		v.fail("a packed vector format must be given for scalar operands, and only for them")
	case packed:
		v.expectOperand(0, int32Scalar)
	default:
		width = first.width
	}
	if v.types[v.result].width < width {
		v.fail("the result must have at least %d bits, but is %s", width, v.show(v.result))
	}
	if v.code == spirv.OpUDot || v.code == spirv.OpUDotAccSat {
		v.expectResult(intScalar | unsigned)
	}
}
